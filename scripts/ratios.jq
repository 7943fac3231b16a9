# The targets of scripts/ratios. Each section's benchmark file is a named argument, and the
# workloads are the positional ones.

def big: 16777216;
def share_of_copy:
  {"reduce.sum.f32": 1.0, "equal.f32": 1.0, "scan.sum.i32": 0.85, "gradient.f32": 0.85,
   "hash.f32": 0.7, "select.i32": 0.7, "reduce_by_key.sum.f32": 0.6, "reduce_by_key.count.i32": 0.6,
   "histogram.f16": 0.25, "histogram.u8": 0.18};
def is_sort: startswith("sort.");
def peer_speed_up: 1.2;
def near_roof: 0.9;     # two that are both this close to the copy need not differ
def linear_growth: 1.25; # time per element at ten times the size, over that at 2^24
def scratch_share: 0.05; # of the input; a sort may take one whole copy more

# A section's file as a list of medians and failures.
def results($section):
  $ARGS.named[$section] // empty | .[0] | .context as $context
  | [.benchmarks[] | select(.aggregate_name == "median" or .error_occurred)
     | (.name | split("/")) as [$workload, $impl, $n]
     | {workload: $workload, impl: $impl, n: ($n | tonumber), memory: $context["seam_roof:\($impl)"],
        failed: .error_occurred, time: .real_time, rate: .bytes_per_second,
        bytes: ((.bytes_per_second // 0) * .real_time / 1e9), scratch_bytes, input_bytes}];
def timed: map(select(.failed | not));
def find($workload; $impl; $n):
  first(.[] | select(.workload == $workload and .impl == $impl and .n == $n)) // null;
def of_copy($result):
  timed | map(select(.workload == "copy" and .memory == $result.memory))
  | min_by(.bytes / $result.bytes | log | fabs).n as $n
  | $result.rate / (map(select(.n == $n).rate) | max);

def figure: (. * 100 | round) as $x | "\($x / 100 | floor).\($x % 100 + 100 | tostring | .[1:])";
def row($what; $workload; $target; $measured; $verdict):
  "| \($what) | `\($workload)` | \($target) | \($measured) | \($verdict) |";
def verdict($is_met): if $is_met then "met" else "**missed**" end;

# `judge` makes the row, unless one of the results is absent or failed.
def unless_lacking($what; $workload; $ours; $others; judge):
  if any($ours[]; . != null and .failed) then row($what; $workload; ""; "failed"; verdict(false))
  elif any($ours[], $others[]; . == null or .failed) then row($what; $workload; ""; ""; "not measured")
  else judge end;

def against_copy($workload):
  "`openmp` over the copy" as $what | (share_of_copy[$workload] // empty) as $target
  | find($workload; "openmp"; big) as $ours
  | unless_lacking($what; $workload; [$ours]; [];
      # A copy of fewer bytes may lie partly in the cache, so the one at 2^24 is given beside it.
      ($ours.rate / (timed | map(select(.workload == "copy" and .n == big).rate) | max)) as $at_big
      | of_copy($ours)
      | row($what; $workload; "≥ \($target | figure)";
            "\(figure) (\($at_big | figure) of the copy of 2^24)"; verdict(. >= $target)));

def against_peers($workload):
  "`openmp` over the fastest peer" as $what | find($workload; "openmp"; big) as $ours
  | (timed | map(select(.workload == $workload and .impl != "openmp"))
     | map(select(.impl == "numpy" or ($workload | is_sort | not))) | min_by(.time)) as $peer
  | (if $workload | is_sort then 1 else peer_speed_up end) as $target
  | unless_lacking($what; $workload; [$ours]; [$peer];
      ($peer.time / $ours.time) as $ratio
      | row($what; $workload; "≥ \($target | figure)"; "\($ratio | figure) (`\($peer.impl)`)";
          if $ratio < $target and ([of_copy($ours, $peer)] | min) >= near_roof
          then "met: both at \(near_roof) of the copy" else verdict($ratio >= $target) end));

def level_with($what; $impl; $other; $n; $workload):
  find($workload; $impl; $n) as $ours | find($workload; $other; $n) as $theirs
  | unless_lacking($what; $workload; [$ours]; [$theirs];
      $theirs.time / $ours.time | row($what; $workload; "≥ 1.00"; figure; verdict(. >= 1)));

# `judge` gets the results at 2^24 and at ten times that.
def over_sizes($what; $workload; judge):
  [find($workload; "openmp"; big, 10 * big)] | unless_lacking($what; $workload; .; []; judge);

def growth($workload):
  "`openmp` time per element, 10 × 2^24 over 2^24" as $what
  | over_sizes($what; $workload; .[1].time / .[0].time / 10
      | row($what; $workload; "≤ \(linear_growth)"; figure; verdict(. <= linear_growth)));

def scratch($workload):
  "`openmp` scratch per added byte of input" as $what
  | (scratch_share + (if $workload | is_sort then 1 else 0 end)) as $target
  | over_sizes($what; $workload;
      (.[1].scratch_bytes - .[0].scratch_bytes) / (.[1].input_bytes - .[0].input_bytes)
      | row($what; $workload; "≤ \($target | figure)"; figure; verdict(. <= $target)));

$ARGS.positional as $workloads
| (first($ARGS.named[][0].context)
   | "\(.seam_cpu), \(.num_cpus) cores, \(.seam_compiler), commit \(.seam_commit). n = 2^24 unless stated.\n"),
  (results("peers") | timed | map(select(.workload != "copy").impl) | unique - ["openmp"]
   | "Peers timed: \(if . == [] then "none" else map("`\(.)`") | join(", ") end).\n"),
  "| ratio | workload | target | measured | |",
  "|---|---|---|---|---|",
  (results("copy") | against_copy($workloads[])),
  (results("peers") | against_peers($workloads[])),
  (results("small")
   | level_with("`openmp` over `reference`, n = 2^10"; "openmp"; "reference"; 1024; $workloads[])),
  (results("opencl")
   | level_with("`opencl` over `boost-compute`"; "opencl"; "boost-compute"; big; $workloads[])),
  (results("growth") | growth($workloads[]), scratch($workloads[]))
