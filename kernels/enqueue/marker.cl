// The marker stands for both writers.
PARENT {
  clk_event_t writers[2];
  clk_event_t marker;
  for (uint i = 0; i < 2; ++i) {
    must_succeed(refusals, enqueue_kernel(QUEUE, FIRST_FLAG, ndrange_1D(COUNT / 2), 0, NULL, &writers[i], ^{
      scratch[2 * I + i] = in[2 * I + i] + 1;
    }));
  }
  must_succeed(refusals, enqueue_marker(QUEUE, 2, writers, &marker));
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, 1, &marker, NULL, ^{ out[I] = scratch[OPPOSITE]; }));
  release_event(writers[0]);
  release_event(writers[1]);
  release_event(marker);
}
