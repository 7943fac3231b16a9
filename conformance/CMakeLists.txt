seam_op_sources(examiners ops)
add_library(seam_conformance STATIC
  case.c case_id.c expectations.c experiment.c serve.c term.c vector_load.c vector_save.c
  diagnose/boundary.c diagnose/cause.c diagnose/diagnose.c diagnose/finding.c diagnose/probe.c
  diagnose/shrink.c diagnose/trait.c
  generate/fill.c generate/first.c generate/layout.c generate/mark.c generate/tame.c
  judge/compare.c judge/judge.c judge/rounding.c
  ops/fold.c ops/histogram_judge.c ops/histogram_samples.c ops/keys.c ops/pair.c ${examiners}
  plan/conventions.c plan/crossing.c plan/deck.c plan/depth.c plan/dress.c plan/plan.c plan/shapes.c
  plan/slots.c plan/suites.c plan/survey.c plan/sweeps.c
  session/feed.c session/journal.c session/resume.c session/schedule.c session/selection.c session/session.c)
target_link_libraries(seam_conformance PUBLIC seam_runner seam_reference PRIVATE seam_warnings)

add_subdirectory(huge)
