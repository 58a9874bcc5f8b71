// Each group brings COUNT vectors into local memory, one in every `gather`, and sends them back reversed,
// to one place in every `scatter`. A stride of 1 uses the plain copy, in two parts that share an event.
#define COPY(to, from, stride)                                                   \
  if (stride == 1) {                                                             \
    event = async_work_group_copy(to, from, 5, 0);                               \
    event = async_work_group_copy(to + 5, from + 5, COUNT - 5, event);           \
  } else {                                                                       \
    event = async_work_group_strided_copy(to, from, COUNT, (size_t)stride, 0);   \
  }                                                                              \
  wait_group_events(1, &event)

#define KERNEL(width, Vector)                                                                                    \
  kernel void copy##width(global const Vector* in, uint gather, uint scatter, global Vector* out) {              \
    local Vector arrived[COUNT];                                                                                 \
    local Vector reversed[COUNT];                                                                                \
    event_t event;                                                                                               \
    in += get_group_id(0) * COUNT * gather;                                                                      \
    out += get_group_id(0) * COUNT * scatter;                                                                    \
    prefetch(in, COUNT);                                                                                         \
    COPY(arrived, in, gather);                                                                                   \
    for (size_t i = get_local_id(0); i < COUNT; i += get_local_size(0)) reversed[i] = arrived[COUNT - 1 - i];    \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                \
    COPY(out, reversed, scatter);                                                                                \
  }

FORMS(KERNEL)
