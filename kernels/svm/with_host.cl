// These run while the host works on the same memory. Neither side waits for the other.
#define SCOPE memory_scope_all_svm_devices

kernel void add(global atomic_uint* counter, uint repeats) {
  for (uint i = 0; i < repeats; ++i) atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, SCOPE);
}

#ifdef MESSAGES
typedef struct {
  uint data;
  atomic_uint flag;
} Message;

// The device's messages come first, and then the host's.
kernel void exchange(global Message* messages, global const uint* in, global uint* out) {
  const size_t i = get_global_id(0);
  global Message* incoming = messages + get_global_size(0) + i;
  messages[i].data = in[i];
  atomic_store_explicit(&messages[i].flag, 1, memory_order_release, SCOPE);
  out[i] = atomic_load_explicit(&incoming->flag, memory_order_acquire, SCOPE) == 1 ? incoming->data : 0;
}
#endif
