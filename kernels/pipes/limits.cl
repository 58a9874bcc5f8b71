// Each gives the pipe's counts, and then, unless `too_many` is 0, asks for more than the pipe can give or take.
kernel void ask_as_writer(write_only pipe uint p, uint too_many, global uint* out) {
  out[0] = get_pipe_num_packets(p);
  out[1] = get_pipe_max_packets(p);
  out[2] = too_many != 0 && is_valid_reserve_id(reserve_write_pipe(p, too_many));
}

kernel void ask_as_reader(read_only pipe uint p, uint too_many, global uint* out) {
  out[0] = get_pipe_num_packets(p);
  out[1] = get_pipe_max_packets(p);
  out[2] = too_many != 0 && is_valid_reserve_id(reserve_read_pipe(p, too_many));
}
