// Calling conventions split small structs into registers by their members' types, and pass others whole.
typedef struct {
  T only;
} Single;

typedef struct {
  T first;
  T second;
} Pair;

typedef struct {
  uchar tag;
  T value;
} Tagged;

typedef struct {
  uchar tag;
  Tagged inner[3];
} Nested;

kernel void save_structs(Single single, Tagged tagged, Pair pair, Nested nested, global T* out, global uchar* tags) {
  out[0] = single.only;
  out[1] = tagged.value;
  out[2] = pair.first;
  out[3] = pair.second;
  tags[0] = tagged.tag;
  tags[1] = nested.tag;
  for (int i = 0; i < 3; ++i) {
    out[4 + i] = nested.inner[i].value;
    tags[2 + i] = nested.inner[i].tag;
  }
}
