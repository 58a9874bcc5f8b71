typedef struct {
  uchar small;
  float4 aligned;
} Mixed;

global uint scalar = 0x12345678;
uint without_qualifier[3] = {7, 8};
global ushort without_initialiser;
global Mixed mixed = {0x81, (float4)(1, 2, 3, 4)};
global uint large[LARGE];

uint next_ticket(void) {
  static global uint ticket = 40;
  return ++ticket;
}

kernel void report(global uint* out) {
  out[0] = scalar;
  out[1] = without_qualifier[1];
  out[2] = without_qualifier[2];
  out[3] = without_initialiser;
  out[4] = mixed.small;
  out[5] = (uint)mixed.aligned.w;
  out[6] = next_ticket();
}

kernel void change(uint amount) {
  scalar += amount;
  without_qualifier[1] += amount;
  without_initialiser = amount;
  mixed.aligned.w += amount;
}

kernel void exchange_large(global uint* values) {
  const uint old = large[get_global_id(0)];
  large[get_global_id(0)] = values[get_global_id(0)];
  values[get_global_id(0)] = old;
}
