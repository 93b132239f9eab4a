find_package(QCustomPlotQt6 REQUIRED)

redoweave_tests(redoweave_ui_tests . redoweave_ui QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
target_sources(redoweave_ui_tests PRIVATE ../app/Bus.cpp ../app/Rig.cpp)
add_dependencies(redoweave_ui_tests redoweave redoweave-cli)
target_compile_definitions(redoweave_ui_tests PRIVATE
    REDOWEAVE_PROGRAM="$<TARGET_FILE:redoweave>"
    REDOWEAVE_LUPDATE="$<TARGET_FILE:Qt6::lupdate>"
    REDOWEAVE_SOURCE="${PROJECT_SOURCE_DIR}")
add_dependencies(redoweave_ui_tests sample_extension)
