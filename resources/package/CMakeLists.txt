# What `cmake --install` puts in place, and the Debian package of it. Icons and translations are inside the window.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

configure_file(redoweave.1.in redoweave.1 @ONLY)

install(TARGETS redoweave redoweave-cli)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/redoweave.1 ${PROJECT_BINARY_DIR}/app/cli/redoweave-cli.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES redoweave.desktop DESTINATION ${data}/applications)
install(FILES ../icons/redoweave.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ../redoweave@.service DESTINATION lib/systemd/system)
install(FILES completion/redoweave.bash DESTINATION ${data}/bash-completion/completions RENAME redoweave)
install(FILES completion/redoweave-cli.bash DESTINATION ${data}/bash-completion/completions RENAME redoweave-cli)
install(FILES completion/redoweave-cli.zsh DESTINATION ${data}/zsh/site-functions RENAME _redoweave-cli)
install(FILES completion/redoweave-cli.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES copyright ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/redoweave)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/redoweave)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME redoweave)
set(CPACK_PACKAGE_CONTACT "The Redoweave maintainers <maintainers@redoweave.example>"
    CACHE STRING "The maintainer that the package names")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "designer and monitor for database replication")
set(CPACK_PACKAGE_DESCRIPTION [[
Redoweave mines the write-ahead logs of SQLite and PostgreSQL databases, and
carries each transaction through queues and relays to its targets exactly
once, whole and in order. A topology is drawn and watched in a window, in
English or Chinese, or run from the command line.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianPolicy.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the linker does not reveal: Qt's plugin for X11, the Chinese of its own dialogs, fonts, and the time zones of
# schedules. The plugins for SVG come with the library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, qt6-translations-l10n, fonts-inter, fonts-noto-cjk | fonts-wqy-microhei, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gnome-keyring, nats-server, sqlite3")
include(CPack)
