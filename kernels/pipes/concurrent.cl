// Every work-item moves EACH packets, and notes for each whose reservation it belongs to, and at which index.
//   ACCESS, MOVE, RESERVE, COMMIT  the direction; without RESERVE, packets move one by one
//   OWNER, MEMBER, MEMBERS         who shares a reservation
kernel void move(ACCESS pipe uint p, global uint* packets, global uint* owners, global uint* indices,
                 global uint* failures) {
  const size_t first = get_global_id(0) * EACH;
#ifdef RESERVE
  const reserve_id_t reservation = RESERVE(p, MEMBERS * EACH);
  if (!is_valid_reserve_id(reservation)) {
    atomic_inc(failures);
    return;
  }
  for (uint i = 0; i < EACH; ++i) {
    // Backwards and interleaved, so that the order of the calls says nothing of the packets'.
    const uint index = (EACH - 1 - i) * MEMBERS + MEMBER;
    if (MOVE(p, reservation, index, &packets[first + i]) != 0) atomic_inc(failures);
    owners[first + i] = OWNER;
    indices[first + i] = index;
  }
  COMMIT(p, reservation);
#else
  for (uint i = 0; i < EACH; ++i) {
    if (MOVE(p, &packets[first + i]) != 0) atomic_inc(failures);
    owners[first + i] = first + i;
    indices[first + i] = 0;
  }
#endif
}
