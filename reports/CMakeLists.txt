find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, from the package libjs-chart.js")

add_library(seam_reports STATIC
  advice.c bench.c bench_trust.c causes.c cliffs.c compare.c compare_benches.c compare_runs.c html.c
  inputs.c junit.c markdown.c markdown_text.c page_machine.c page_run.c picture_maps.c
  picture_strips.c run.c run_conclusion.c run_read.c shards.c speed.c standing.c stats.c support.c
  text.c verdict.c where.c)
target_link_libraries(seam_reports PUBLIC seam_supervisor PRIVATE seam_warnings)

# embed(SYMBOL file...) compiles the files, joined, into the library as one string.
function(embed symbol)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${symbol} -DOUTPUT=${output} "-DFILES=${ARGN}" -P embed.cmake
    DEPENDS ${ARGN} embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(seam_reports PRIVATE ${output})
endfunction()

embed(page_html page/page.html)
embed(page_style page/base.css page/page.css)
embed(page_chart_js ${CHART_JS})
embed(page_script page/dom.js page/charts.js page/matrix.js page/pictures.js page/failures.js
      page/fastest.js page/beside.js page/throughput.js page/main.js)
