add_library(urchin_ui STATIC
  application.cpp
  banner.cpp
  device_status.cpp
  dialogs.cpp
  file_names.cpp
  job_runner.cpp
  job_status.cpp
  main_window.cpp
  parameter_form.cpp
  png_writer.cpp
  recent_files.cpp
  start_page.cpp
  theme.cpp
  widgets.cpp
  workspace.cpp
  view/axes.cpp
  view/camera.cpp
  view/gestures.cpp
  view/gl_buffer.cpp
  view/gl_surface.cpp
  view/gl_view.cpp
  view/graphics.cpp
  view/layer.cpp
  view/legend.cpp
  view/painter.cpp
  view/picture.cpp
  view/scene_view.cpp
  view/overlays.cpp
  view/stroke_layer.cpp
  view/scale_bar.cpp
  cloud/cloud_workspace.cpp
  cloud/actions/cloud_actions.cpp
  cloud/colours/colour_map.cpp
  cloud/colours/point_classes.cpp
  cloud/commands/cloud_exporter.cpp
  cloud/commands/operation_commands.cpp
  cloud/commands/preview_dialog.cpp
  cloud/commands/tool_commands.cpp
  cloud/commands/view_commands.cpp
  cloud/document/cloud_looks.cpp
  cloud/document/concealer.cpp
  cloud/document/distance_gauge.cpp
  cloud/document/mesh_previewer.cpp
  cloud/document/project_session.cpp
  cloud/document/reviewer.cpp
  cloud/document/selector.cpp
  cloud/document/shape_finder.cpp
  cloud/document/trial.cpp
  cloud/files/column_chooser.cpp
  cloud/files/project_keeper.cpp
  cloud/files/project_opener.cpp
  cloud/files/recovery.cpp
  cloud/files/saved_view.cpp
  cloud/files/vtp_writer.cpp
  cloud/forms/operation_dialog.cpp
  cloud/forms/option_form.cpp
  cloud/forms/report_dialog.cpp
  cloud/forms/value_list.cpp
  cloud/panels/class_switches.cpp
  cloud/panels/cloud_list.cpp
  cloud/panels/display_panel.cpp
  cloud/panels/distance_panel.cpp
  cloud/panels/history_panel.cpp
  cloud/panels/mesh_panel.cpp
  cloud/panels/normals_panel.cpp
  cloud/panels/point_panel.cpp
  cloud/panels/region_panel.cpp
  cloud/panels/region_table.cpp
  cloud/panels/side_question.cpp
  cloud/panels/similar_panel.cpp
  cloud/tools/box_handles.cpp
  cloud/tools/pair_picker.cpp
  cloud/tools/ruler.cpp
  cloud/tools/viewpoint_handles.cpp
  cloud/tools/walker.cpp
  cloud/view/cloud_scene.cpp
  cloud/view/cloud_view.cpp
  cloud/view/detail.cpp
  cloud/view/framing.cpp
  cloud/view/mesh_layer.cpp
  cloud/view/painted_layer.cpp
  cloud/view/raster_layer.cpp
  cloud/view/report_picture.cpp
  cloud/view/sample_picture.cpp
  cloud/view/splat_layer.cpp
  hash/balance_chart.cpp
  hash/code_panel.cpp
  hash/dot_layer.cpp
  hash/hash_actions.cpp
  hash/hash_document.cpp
  hash/hash_state.cpp
  hash/hash_workspace.cpp
  hash/match_panel.cpp
  hash/recall_chart.cpp
  hash/recall_trial.cpp
  hash/scatter_picture.cpp
  hash/scatter_view.cpp
  lts/graph_drawing.cpp
  lts/graph_view.cpp
  lts/lts_document.cpp
  lts/lts_state.cpp
  lts/lts_workspace.cpp
  lts/state_panel.cpp
  lts/system_panel.cpp
  lts/trace_panel.cpp
  print/book_commands.cpp
  print/book_panel.cpp
  print/book_session.cpp
  print/font_commands.cpp
  print/font_panel.cpp
  print/heat_layer.cpp
  print/line_chart.cpp
  print/line_commands.cpp
  print/line_view.cpp
  print/page_view.cpp
  print/print_actions.cpp
  print/print_document.cpp
  print/print_lists.cpp
  print/print_pictures.cpp
  print/print_saver.cpp
  print/print_state.cpp
  print/print_workspace.cpp
  print/transcript.cpp)
add_library(urchin::ui ALIAS urchin_ui)
set_target_properties(urchin_ui PROPERTIES AUTOMOC ON)
target_compile_options(urchin_ui PRIVATE -O1) # the heavy work is in the layers below, and this builds much sooner
target_compile_definitions(urchin_ui PUBLIC QT_NO_KEYWORDS PRIVATE URCHIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(urchin_ui PUBLIC urchin::gpu Qt6::Widgets Qt6::OpenGL ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS urchin_ui MODULES ${VTK_LIBRARIES})

# A unit for each large subject, one for the small ones, and one for the rest.
get_target_property(sources urchin_ui SOURCES)
foreach(source IN LISTS sources)
  set(group frame)
  if(source MATCHES "^(cloud|print)/")
    set(group ${CMAKE_MATCH_1})
  elseif(source MATCHES "^(hash|lts)/")
    set(group small_subjects)
  endif()
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
endforeach()
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/urchin_ui_autogen/mocs_compilation.cpp" PROPERTY UNITY_GROUP frame)
set_property(TARGET urchin_ui PROPERTY UNITY_BUILD_MODE GROUP)

file(GLOB resources CONFIGURE_DEPENDS ../resources/*.qss ../resources/icons/* ../resources/shaders/*)
qt_add_resources(urchin_ui resources PREFIX / BASE ../resources FILES ${resources})
