flat in vec3 colour;
flat in vec2 slope;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float depth = dot(slope, offset);
  if (dot(offset, offset) + depth * depth > 1.0) discard;
  gl_FragData[0] = vec4(colour, 1.0);
}
