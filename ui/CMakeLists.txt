find_package(QCustomPlotQt6 REQUIRED)
find_package(Qt6Keychain REQUIRED)

set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
# The window's time goes into Qt's own code, so more optimisation would only slow the build.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(redoweave_ui STATIC ${sources})
redoweave_strict(redoweave_ui)
redoweave_precompile(redoweave_ui <QApplication> <QBoxLayout> <QLabel> <QPushButton> <QTimer> <QUndoStack> <QWidget>
                     <engine/runtime/Session.h>)
target_link_libraries(redoweave_ui PUBLIC redoweave_engine Qt6::Widgets Qt6::DBus
                                   PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
                                           qt6keychain)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB files CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/*.qss)
qt_add_resources(redoweave_ui looks PREFIX / BASE ${resources} FILES ${files})
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(redoweave_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
                 FILES ${pages} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
set(backends ${PROJECT_SOURCE_DIR}/engine/backends)
file(GLOB icons CONFIGURE_DEPENDS ${backends}/*/*.svg)
foreach(icon ${icons})
    cmake_path(GET icon STEM name)
    cmake_path(GET icon PARENT_PATH folder)
    qt_add_resources(redoweave_ui icon_${name} PREFIX /icons BASE ${folder} FILES ${icon})
endforeach()

# `cmake --build build/release --target update_translations` brings the .ts files up to date.
file(GLOB notices CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/base/notices/*.h
     ${PROJECT_SOURCE_DIR}/engine/transports/*/*Notices.h ${backends}/*/Notices.h ${backends}/*/*Backend.cpp)
file(GLOB languages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/translations/*.ts)
qt_add_translations(redoweave_ui TS_FILES ${languages}
                    SOURCES ${sources} ${notices} ${PROJECT_SOURCE_DIR}/app/window/main.cpp
                    INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}
                    LUPDATE_OPTIONS -locations none -no-obsolete
                    LRELEASE_OPTIONS -silent)
