# One line for each operation, in the order of menus. NAME.cpp defines declare_NAME().
set(operations
  normals
  mesh
  clean
  thin
  crop
  transform
  align
  merge
  nearest
  change
  relief
  flip
  face
  delete
  side
  drop
  rename
  duplicate
  remove
)

foreach(name IN LISTS operations)
  target_sources(urchin_gpu PRIVATE ${name}.cpp)
  string(APPEND declarations "Declaration declare_${name}();\n")
  string(APPEND calls "declare_${name}(), ")
endforeach()
configure_file(catalogue.cpp.in catalogue.cpp @ONLY)
target_sources(urchin_gpu PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/catalogue.cpp")
