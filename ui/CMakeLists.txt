add_library(urchin_ui STATIC
  application.cpp
  banner.cpp
  job_runner.cpp
  job_status.cpp
  main_window.cpp
  parameter_form.cpp
  start_page.cpp
  widgets.cpp
  workspace.hpp
  view/gl_buffer.cpp
  view/graphics.cpp
  view/layer.cpp
  view/scene_view.cpp
  cloud/cloud_jobs.cpp
  cloud/cloud_layers.cpp
  cloud/cloud_legend.cpp
  cloud/cloud_panel.cpp
  cloud/cloud_workspace.cpp
  cloud/column_chooser.cpp
  cloud/normals_form.cpp
  cloud/sample_picture.cpp
  cloud/vtp_writer.cpp)
add_library(urchin::ui ALIAS urchin_ui)
set_target_properties(urchin_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(urchin_ui PUBLIC QT_NO_KEYWORDS PRIVATE URCHIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(urchin_ui PUBLIC urchin::gpu Qt6::Widgets Qt6::OpenGLWidgets ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS urchin_ui MODULES ${VTK_LIBRARIES})

file(GLOB resources CONFIGURE_DEPENDS ../resources/*.qss ../resources/icons/* ../resources/shaders/*)
qt_add_resources(urchin_ui resources PREFIX / BASE ../resources FILES ${resources})
