// Long enough for work-groups on different cores to overlap, so that an update that is not atomic gets lost.
kernel void hammer(volatile global ATOMIC* counter, uint repeats) {
  for (uint i = 0; i < repeats; ++i) ADD_ONE;
}
