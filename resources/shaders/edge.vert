in vec3 position;
in vec4 plane;  // the normal and the curvature
in float squared_reach;
in float component;
uniform vec3 line_colour;
uniform float lift;  // above the splats, in their radii
out vec3 colour;

void main() {
  vec3 normal = plane.xyz;
  vec3 centre = to_view(position);
  vec3 direction = normal == vec3(0.0) ? vec3(0.0, 0.0, 1.0) : mat3(view) * normal;
  colour = shaded(by_component != 0 ? component_colour(component) : line_colour, faceforward(direction, centre, direction));
  gl_PointSize = 3.0;
  gl_Position = projection * vec4(towards_camera(centre, lift * splat_radius(squared_reach)), 1.0);
}
