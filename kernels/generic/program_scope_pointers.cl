typedef struct {
  uint word;
  global uint* pointer;
} Holder;

global uint words[3] = {7, 8, 9};
global uint* global alone = &words[2];
global Holder holder = {5, &words[1]};

// Compares the pointers and does not follow them, since a wrong one could lead anywhere.
kernel void report(global uint* out) {
  out[0] = alone == words + 2;
  out[1] = holder.word;
  out[2] = holder.pointer == words + 1;
}
