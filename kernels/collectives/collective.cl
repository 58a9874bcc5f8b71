// Calls one collective in straight-line code, and then inside a branch in a loop.
//   CALL                            an expression of type VECTOR, in x and argument
//   BRANCH_SLOT, ARGUMENT_SLOT      which work-items of a group share a branch, and an argument

#define BY_WORK_GROUP 0
#define BY_SUB_GROUP get_sub_group_id()
#define BY_WORK_ITEM LOCAL_ITEM

#define BROADCAST_X (argument % get_local_size(0))
#define BROADCAST_Y (argument / get_local_size(0) % get_local_size(1))
#define BROADCAST_Z (argument / get_local_size(0) / get_local_size(1) % get_local_size(2))
#define BROADCAST_IN_EACH_DIMENSION                                                \
  (get_work_dim() == 1   ? work_group_broadcast(x, BROADCAST_X)                    \
   : get_work_dim() == 2 ? work_group_broadcast(x, BROADCAST_X, BROADCAST_Y)       \
                         : work_group_broadcast(x, BROADCAST_X, BROADCAST_Y, BROADCAST_Z))

// A cluster's size must be a constant, and no larger than a sub-group.
#define HAS_CLUSTERS_OF(size) (min(1u << argument % 4, get_max_sub_group_size()) >= size)
#define IN_CLUSTERS(call) \
  (HAS_CLUSTERS_OF(8) ? call(8) : HAS_CLUSTERS_OF(4) ? call(4) : HAS_CLUSTERS_OF(2) ? call(2) : call(1))

#define CHOICE(table, round, slot) table[((round) * GROUP_COUNT + GROUP) * slots + (slot)]
#define TAKE_PART(round)                                             \
  {                                                                  \
    const VECTOR x = LOAD((round) * ITEM_COUNT + ITEM, in);          \
    const uint argument = CHOICE(arguments, round, ARGUMENT_SLOT);   \
    STORE((VECTOR)(CALL), (round) * ITEM_COUNT + ITEM, out);         \
  }

kernel void collective(global const T* in, global const uint* branches, global const uint* arguments, uint slots,
                       uint rounds, global T* out, global uint* places) {
#ifdef IN_SUB_GROUPS
  places[3 * ITEM] = get_sub_group_id();
  places[3 * ITEM + 1] = get_sub_group_local_id();
  places[3 * ITEM + 2] = get_max_sub_group_size();
#endif
  TAKE_PART(0)
  for (uint round = 1; round < rounds; ++round) {
    if (CHOICE(branches, round, BRANCH_SLOT) != 0) TAKE_PART(round)
  }
}
