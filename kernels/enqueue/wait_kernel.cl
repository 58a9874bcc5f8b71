// The child is enqueued first, and sees what every group writes afterwards.
PARENT {
  if (I == 0) {
    must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, EVERY_ITEM, ^{ out[I] = scratch[OPPOSITE]; }));
  }
  scratch[I] = in[I] + 1;
}
