// Loads or stores one vector per work-item and form, inside a window of WINDOW elements that the work-item owns.
//   T        an element in memory; ushort stands for half, which some devices cannot declare
//   POINTEE  what the builtin's pointer points to
//   LANE     a lane of the vector
//   FORMS    calls LOAD or STORE once per form

// Bytes may alias anything, so the copies cannot be reordered with accesses through half pointers.
// Each work-item has a size of its own, since PoCL 7.1 takes minutes to compile many loops of a uniform length.
#define COPY_WINDOW(to_space, to, from_space, from) \
  for (uint byte = 0; byte < window_bytes; ++byte) ((to_space uchar*)(to))[byte] = ((from_space const uchar*)(from))[byte]

#define DECLARE_WINDOWS                                             \
  const size_t item = get_global_id(0);                             \
  const size_t items = get_global_size(0);                          \
  const uint window_bytes = sizes[item];                            \
  local T group_windows[GROUP * WINDOW] __attribute__((aligned(32))); \
  local T* in_local = group_windows + get_local_id(0) * WINDOW;     \
  T in_private[WINDOW] __attribute__((aligned(32)))

// Each vector has a slot of 16 lanes, aligned for any width.
#define SLOT(form) (((form) * items + item) * 16)
#define ADDRESS(window, alignment) ((window) + start[item] / (alignment) * (alignment))

#ifdef LOADS
#define LOAD(form, function, Vector, alignment, space, window) \
  *(global Vector*)(out + SLOT(form)) = function(offset[item], (space const POINTEE*)ADDRESS(window, alignment));

kernel void load(global const uint* start, global const uint* offset, global const uint* sizes, global const T* memory,
                 constant T* constant_memory, global LANE* out) {
  DECLARE_WINDOWS;
  global const T* in_global = memory + item * WINDOW;
  constant T* in_constant = constant_memory + item * WINDOW;
  COPY_WINDOW(local, in_local, global, in_global);
  COPY_WINDOW(private, in_private, global, in_global);
  FORMS(LOAD)
}
#else
#define STORE(form, function, Vector, alignment, space, window)                                              \
  {                                                                                                          \
    global T* in_global = memory + (form * items + item) * WINDOW;                                           \
    FETCH_##window;                                                                                          \
    function(*(global const Vector*)(in + SLOT(form)), offset[item], (space POINTEE*)ADDRESS(window, alignment)); \
    RETURN_##window;                                                                                         \
  }
#define FETCH_in_global
#define RETURN_in_global
#define FETCH_in_local COPY_WINDOW(local, in_local, global, in_global)
#define RETURN_in_local COPY_WINDOW(global, in_global, local, in_local)
#define FETCH_in_private COPY_WINDOW(private, in_private, global, in_global)
#define RETURN_in_private COPY_WINDOW(global, in_global, private, in_private)

kernel void store(global const uint* start, global const uint* offset, global const uint* sizes, global T* memory,
                  global const LANE* in) {
  DECLARE_WINDOWS;
  FORMS(STORE)
}
#endif
