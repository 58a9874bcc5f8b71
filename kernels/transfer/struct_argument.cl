typedef struct {
  uchar small;
  uint word;
  ushort shorts[3];
  float4 aligned;
  uchar last;
} Mixed;

kernel void save_struct(uchar before, Mixed mixed, ushort after, global uint* out) {
  out[0] = before;
  out[1] = mixed.small;
  out[2] = mixed.word;
  for (int i = 0; i < 3; ++i) out[3 + i] = mixed.shorts[i];
  vstore4(as_uint4(mixed.aligned), 0, out + 6);
  out[10] = mixed.last;
  out[11] = after;
}
