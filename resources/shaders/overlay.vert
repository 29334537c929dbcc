uniform vec4 area;  // left, top, width and height, in the target's pixels
out vec2 place;

void main() {
  place = vec2(gl_VertexID % 2, gl_VertexID / 2);
  vec2 share = (area.xy + place * area.zw) / viewport;
  gl_Position = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
}
