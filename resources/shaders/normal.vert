in vec3 position;
in vec4 plane;  // the normal and the curvature
in float squared_reach;
uniform vec3 line_colour;
uniform float line_length;
out vec3 colour;

void main() {
  vec3 normal = plane.xyz;
  float tip = float(gl_VertexID);
  vec3 centre = to_view(position + tip * line_length * normal);
  // Dark at the root and bright at the tip, so that a line shows which way it points.
  colour = line_colour * mix(0.3, 1.0, tip);
  gl_Position = projection * vec4(towards_camera(centre, 0.5 * splat_radius(squared_reach)), 1.0);
}
