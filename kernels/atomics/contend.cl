// Every work-item applies each form of an operation once, to a cell that it shares with others.
//   T, ATOMIC, VALUE  a cell as the host stores it, as the builtin sees it, and its value
//   FORMS             calls APPLY once per form; the statement may use p, x, old and done

#define GROUP_START (get_group_id(0) * get_local_size(0))
#define CELLS_IN_global(form) (cells + form * items)
#define CELLS_IN_local(form) (local_cells + form * GROUP)
#define CELL_global_DEVICE 0
#define CELL_global_WORK_GROUP GROUP_START
#define CELL_global_SUB_GROUP (GROUP_START + get_sub_group_id())
#define CELL_local_WORK_GROUP 0
#define CELL_local_SUB_GROUP get_sub_group_id()

#define APPLY(form, space, qualifier, sharers, statement)                                               \
  {                                                                                                     \
    volatile qualifier ATOMIC* p = (volatile qualifier ATOMIC*)(CELLS_IN_##space(form) + CELL_##space##_##sharers); \
    const VALUE x = operands[item];                                                                     \
    VALUE old = comparands[item];                                                                       \
    bool done = true;                                                                                   \
    statement;                                                                                          \
    olds[form * items + item] = old;                                                                    \
    dones[form * items + item] = done;                                                                  \
  }

kernel void contend(global const T* operands, global const T* comparands, uint forms, global T* cells,
                    global T* local_copies, global T* olds, global uchar* dones, global uint* sub_group_ids) {
  const size_t item = get_global_id(0);
  const size_t items = get_global_size(0);
  local T local_cells[FORM_COUNT * GROUP];
  for (uint form = 0; form < forms; ++form) CELLS_IN_local(form)[get_local_id(0)] = local_copies[form * items + item];
#ifdef USES_SUB_GROUPS
  sub_group_ids[item] = get_sub_group_id();
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  FORMS(APPLY)
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint form = 0; form < forms; ++form) local_copies[form * items + item] = CELLS_IN_local(form)[get_local_id(0)];
}
