typedef struct {
  uchar small;
  uint word;
  ushort shorts[3];
  float4 aligned;
} Mixed;

typedef struct {
  uint words[256];
} Large;

// One work-item moves every packet, so their order is fixed. Each call's status is kept as 0, -1 or 1.
kernel void fill(write_only pipe PACKET to, global const PACKET* in, uint count, global int* statuses) {
  for (uint i = 0; i < count; ++i) statuses[i] = clamp(write_pipe(to, &in[i]), -1, 1);
}

kernel void drain(read_only pipe PACKET from, global PACKET* out, uint count, global int* statuses) {
  for (uint i = 0; i < count; ++i) statuses[i] = clamp(read_pipe(from, &out[i]), -1, 1);
}
