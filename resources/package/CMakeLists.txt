# What `cmake --install` puts in place, and the Debian packages of it: redoweave-cli of the component "cli", which needs
# no Qt, and redoweave of the component "window". Icons and translations are inside the window.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)
install(TARGETS redoweave-cli)
install(FILES ${PROJECT_BINARY_DIR}/app/cli/redoweave-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ../redoweave@.service DESTINATION lib/systemd/system)
install(FILES completion/redoweave-cli.bash DESTINATION ${data}/bash-completion/completions RENAME redoweave-cli)
install(FILES completion/redoweave-cli.zsh DESTINATION ${data}/zsh/site-functions RENAME _redoweave-cli)
install(FILES completion/redoweave-cli.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES copyright DESTINATION ${data}/doc/redoweave-cli)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/redoweave)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/redoweave)

if(REDOWEAVE_WINDOW)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME window)
    configure_file(redoweave.1.in redoweave.1 @ONLY)
    install(TARGETS redoweave)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/redoweave.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES redoweave.desktop DESTINATION ${data}/applications)
    install(FILES ../icons/redoweave.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
    install(FILES completion/redoweave.bash DESTINATION ${data}/bash-completion/completions RENAME redoweave)
    install(FILES copyright DESTINATION ${data}/doc/redoweave)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME redoweave)
set(CPACK_PACKAGE_CONTACT "The Redoweave maintainers <maintainers@redoweave.example>"
    CACHE STRING "The maintainer that the packages name")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "database replication for SQLite and PostgreSQL")
set(about [[
Redoweave mines the write-ahead logs of SQLite and PostgreSQL databases, and
carries each transaction through queues and relays to its targets exactly
once, whole and in order.

]])
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianPolicy.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE 1)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_CLI_PACKAGE_NAME redoweave-cli)
set(CPACK_DEBIAN_CLI_DESCRIPTION "${about}This package has the command line, the service and the manual.")
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS tzdata) # The time zones of schedules.
set(CPACK_DEBIAN_CLI_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "bash-completion, nats-server, postgresql-client, sqlite3")
# Version 0.1.0 of the package redoweave holds these files too.
set(CPACK_DEBIAN_CLI_PACKAGE_BREAKS "redoweave (<< 0.1.0-1)")
set(CPACK_DEBIAN_CLI_PACKAGE_REPLACES ${CPACK_DEBIAN_CLI_PACKAGE_BREAKS})

set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME redoweave)
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "${about}This package has the window, in which a topology is drawn and watched.")
# What the linker does not reveal: Qt's plugins for X11 and SVG, the Chinese of its own dialogs, and fonts. In Debian 12
# the plugins for SVG come with the library.
string(JOIN ", " CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS
       "redoweave-cli (= ${PROJECT_VERSION}-${CPACK_DEBIAN_PACKAGE_RELEASE})"
       qt6-qpa-plugins "qt6-svg-plugins | libqt6svg6 (<< 6.5)" qt6-translations-l10n
       fonts-inter "fonts-noto-cjk | fonts-wqy-microhei")
set(CPACK_DEBIAN_WINDOW_PACKAGE_RECOMMENDS qt6-wayland)
set(CPACK_DEBIAN_WINDOW_PACKAGE_SUGGESTS gnome-keyring)
include(CPack)
