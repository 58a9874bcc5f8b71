void grandchild(global uint* scratch, global uint* out, global uint* refusals) {
  scratch[I] += 1;
  if (I != 0) return;
  must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, EVERY_ITEM, ^{ out[I] = scratch[OPPOSITE]; }));
}

void child(global const uint* in, global uint* scratch, global uint* out, global uint* refusals) {
  scratch[I] = in[I];
  if (I != 0) return;
  must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, EVERY_ITEM, ^{ grandchild(scratch, out, refusals); }));
}

PARENT {
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, ^{ child(in, scratch, out, refusals); }));
}
