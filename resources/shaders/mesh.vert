in vec3 position;
in vec3 normal;
in float marks;
in float value;
uniform int mark_bits;  // those that count; 0 where there are no marks
out vec3 place;
out vec3 view;
out vec3 direction;
out vec3 base;
out vec2 marked;  // selected, and deleted or hidden

void main() {
  int bits = mark_bits == 0 ? 0 : int(marks) & mark_bits;
  place = position;
  view = to_view(position);
  direction = turned(normal);
  base = paint == by_side ? front_colour : base_colour(position, normal, value, 1.0);
  marked = vec2(float(bits & 1), float(bits & 72));
  gl_Position = to_clip(view);
}
