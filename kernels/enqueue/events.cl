// A diamond: one child, then four that each wait for it, then one that waits for all four.
PARENT {
  clk_event_t first;
  clk_event_t middle[4];
  must_succeed(refusals, enqueue_kernel(QUEUE, FIRST_FLAG, EVERY_ITEM, 0, NULL, &first, ^{ scratch[I] = in[I]; }));
  retain_event(first);
  release_event(first);
  for (uint i = 0; i < 4; ++i) {
    must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(COUNT / 4), 1, &first, &middle[i], ^{
      scratch[4 * I + i] += 1;
    }));
  }
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, 4, middle, NULL, ^{ out[I] = scratch[OPPOSITE]; }));
  release_event(first);
  for (uint i = 0; i < 4; ++i) release_event(middle[i]);
}
