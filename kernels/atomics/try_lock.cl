// A work-item that gets the lock at its one try draws the next number from a plain counter.
ORDERING_KERNEL(litmus) {
  SHARED(uint, data);
  SHARED(atomic_flag, flags);
  START;
  uint number = NOT_SEEN;
  if (!atomic_flag_test_and_set_explicit(&flags[0], ACQUIRE, SCOPE)) {
    FENCE(FENCE_ACQUIRE);
    number = data[0]++;
    FENCE(FENCE_RELEASE);
    atomic_flag_clear_explicit(&flags[0], RELEASE, SCOPE);
  }
  out[get_global_id(0)] = number;
}
