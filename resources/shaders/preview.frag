flat in vec3 colour;

void main() {
  if (distance(gl_PointCoord, vec2(0.5)) > 0.55) discard;
  gl_FragData[0] = vec4(colour, 1.0);
}
