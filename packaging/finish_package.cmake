# CPack runs this on each package's tree, before packing it.
set(tree ${CPACK_TEMPORARY_DIRECTORY})
if(CPACK_GENERATOR STREQUAL DEB)
  file(GLOB pages ${tree}/usr/share/man/man1/*.1)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  file(COPY_FILE ${tree}/usr/share/doc/spinseek/LICENSE ${tree}/usr/share/doc/spinseek/copyright)
  # Debian's zsh does not look in site-functions under /usr.
  file(RENAME ${tree}/usr/share/zsh/site-functions ${tree}/usr/share/zsh/vendor-completions)
else()
  execute_process(COMMAND python3 -B ${CMAKE_CURRENT_LIST_DIR}/fill_tarball.py ${tree}
                          COMMAND_ERROR_IS_FATAL ANY)
endif()
