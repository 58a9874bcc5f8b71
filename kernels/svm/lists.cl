typedef struct Node {
  global struct Node* next;
  uint value;
} Node;

// Each work-item notes the values along a list, and reverses it. A list begins with a node that has no value.
kernel void walk_and_reverse(global Node* heads, uint length, global uint* out) {
  global Node* head = heads + get_global_id(0);
  global Node* reversed = 0;
  global Node* node = head->next;
  for (uint i = 0; i < length && node != 0; ++i) {
    out[get_global_id(0) * length + i] = node->value;
    global Node* next = node->next;
    node->next = reversed;
    reversed = node;
    node = next;
  }
  head->next = reversed;
}
