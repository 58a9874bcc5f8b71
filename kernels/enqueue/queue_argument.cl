kernel void parent(queue_t queue, global const uint* in, global uint* out, global uint* refusals) {
  must_succeed(refusals, enqueue_kernel(queue, NO_WAIT, EVERY_ITEM, ^{ out[I] = in[OPPOSITE] + 1; }));
}
