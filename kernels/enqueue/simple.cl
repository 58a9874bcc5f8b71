PARENT {
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, ^{ out[I] = in[OPPOSITE] + 1; }));
}
