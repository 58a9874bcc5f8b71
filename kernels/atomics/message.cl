// Each work-item publishes a message and looks for that of another. It never waits. The first look races with the
// sender, and may see no flag. The second comes after a barrier, and must see that of a sender in its work-group.
#define RECEIVE(message, sender)                                     \
  uint message = NOT_SEEN & 0xffff;                                  \
  if (atomic_load_explicit(&flags[sender], ACQUIRE, SCOPE) == 1) {   \
    FENCE(FENCE_ACQUIRE);                                            \
    message = data[sender];                                          \
  }

ORDERING_KERNEL(litmus) {
  SHARED(uint, data);
  SHARED(atomic_uint, flags);
  START;
  data[ME] = in[get_global_id(0)];
  FENCE(FENCE_RELEASE);
  atomic_store_explicit(&flags[ME], 1, RELEASE, SCOPE);

  const size_t sender = (ME + PEERS - DISTANCE % PEERS) % PEERS;
  RECEIVE(racing, sender);
  barrier(MEMORY);
  const size_t neighbour = ME - get_local_id(0) + (get_local_id(0) + 1) % get_local_size(0);
  RECEIVE(ordered, neighbour);
  out[get_global_id(0)] = ordered << 16 | racing;
}
