PARENT {
  if (is_valid_event(CLK_NULL_EVENT)) return;
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, ^{ out[I] = in[OPPOSITE] + 1; }));
}
