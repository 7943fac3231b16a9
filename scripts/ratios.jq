# The targets of scripts/ratios. Each section's benchmark file is a named argument, and the main
# workloads are the positional ones.

def big: 16777216;
def operation: split(".")[0];
def is_main: IN($ARGS.positional[]);
def share_of_copy:
  {"reduce.sum.f32": 1.0, "equal.f32": 1.0, "scan.sum.i32": 0.85, "gradient.f32": 0.85,
   "hash.f32": 0.7, "select.i32": 0.7, "reduce_by_key.sum.f32": 0.6, "reduce_by_key.count.i32": 0.6,
   "histogram.f16": 0.25, "histogram.u8": 0.18}[.]
  // if operation | IN("softmax", "normalize", "transpose") then 0.5 else empty end;
def peer_speed_up: if operation == "sort" then 1 else 1.2 end;
def near_roof: 0.9;      # this close to the copy, no peer need be beaten
def share_of_main: 0.6;  # in bytes a second
def is_general: test("\\.[iu]8$|\\.strided$") | not; # dense, and of 16 bits or more
def cliff: 2;            # time per element, over that of a neighbouring size
def linear_growth: 1.25; # time per element at ten times the size, over that at 2^24
def scratch_share: 0.05; # of the input; a sort may take one whole copy more

# Not like for like: the library has no such call, so the adapter converts or improvises.
def is_stand_in:
  (.impl == "torch" and .workload == "histogram.f16")
  or (.impl == "numpy" and (.workload | operation | IN("hash", "scan_by_key")));

# A section's file as a list of medians and failures.
def results($section):
  $ARGS.named[$section] // empty | .[0] | .context as $context
  | [.benchmarks[] | select(.aggregate_name == "median" or .error_occurred)
     | (.name | split("/")) as [$workload, $impl, $n]
     | {workload: $workload, impl: $impl, n: ($n | tonumber), memory: $context["seam_roof:\($impl)"],
        failed: .error_occurred, time: .real_time, rate: .bytes_per_second,
        bytes: ((.bytes_per_second // 0) * .real_time / 1e9), scratch_bytes, input_bytes}];
def timed: map(select(.failed | not));
def workloads: map(.workload) | unique - ["copy"] | .[];
def back_ends: map(.impl | select(IN("openmp", "opencl"))) | unique | reverse | .[];
def find($workload; $impl; $n):
  first(.[] | select(.workload == $workload and .impl == $impl and .n == $n)) // null;
def of_copy($result):
  timed | map(select(.workload == "copy" and .memory == $result.memory))
  | min_by(.bytes / $result.bytes | log | fabs).n as $n
  | $result.rate / (map(select(.n == $n).rate) | max);

def figure: (. * 100 | round) as $x | "\($x / 100 | floor).\($x % 100 + 100 | tostring | .[1:])";

# A row has a `measured` text and a `verdict`. If it was measured, the least `rank` is the worst.
def verdict($is_met): if $is_met then "met" else "**missed**" end;
def at_least($target):
  {target: "≥ \($target | figure)", measured: figure, verdict: verdict(. >= $target), rank: .};
def at_most($target):
  {target: "≤ \($target | figure)", measured: figure, verdict: verdict(. <= $target), rank: -.};
def noting($text): .measured += " (\($text))";

# `judge` makes the row, unless one of the results is absent or failed.
def row($what; $workload; $ours; $others; judge):
  {what: $what, workload: $workload}
  + if any($ours[]; . != null and .failed)
    then {measured: "failed", verdict: verdict(false), rank: -infinite}
    elif any($ours[], $others[]; . == null or .failed) then {verdict: "not measured"}
    else judge end;

def against_copy:
  workloads as $workload | ($workload | share_of_copy) as $target
  | find($workload; "openmp"; big) as $ours
  | row("`openmp` over the copy"; $workload; [$ours]; []; of_copy($ours) | at_least($target));

def against_main:
  back_ends as $impl | (workloads | select(is_main | not)) as $workload
  | first($ARGS.positional[] | select(operation == ($workload | operation))) as $main
  | [find($workload, $main; $impl; big)] as $both
  | row("`\($impl)` over its main workload, in bytes a second"; $workload; $both; [];
      $both[0].rate / $both[1].rate
      | if $workload | is_general then at_least(share_of_main)
        else {measured: figure, verdict: "no target"} end);

def against_peers($what):
  workloads as $workload | find($workload; "openmp"; big) as $ours
  | (timed | map(select(.workload == $workload and .impl != "openmp" and (is_stand_in | not)))
     | min_by(.time)) as $peer
  | row($what; $workload; [$ours]; [$peer];
      of_copy($ours) as $share | ($workload | peer_speed_up) as $target | $peer.time / $ours.time
      | at_least($target) | noting("`\($peer.impl)`")
      | if .rank < $target and $share >= near_roof
        then .verdict = "met: \($share | figure) of the copy" else . end);

def level_with($what; $impl; $other; $n):
  workloads as $workload | find($workload; $impl; $n) as $ours
  | find($workload; $other; $n) as $theirs
  | row($what; $workload; [$ours]; [$theirs]; $theirs.time / $ours.time | at_least(1));

# A fixed cost makes each smaller power of two take up to twice as long for each element.
def against_neighbours:
  back_ends as $impl | workloads as $workload
  | map(select(.workload == $workload and .impl == $impl)) | sort_by(.n)
  | row("`\($impl)` time per element, over a neighbouring size's"; $workload; . + [.[1]]; [];
      [range(1; length) as $i | .[$i - 1:$i + 1] | ., reverse
       | {ratio: (.[0].time / .[0].n / .[1].time * .[1].n), sizes: "\(.[0].n) over \(.[1].n)"}]
      | max_by(.ratio) as $worst | $worst.ratio | at_most(cliff) | noting($worst.sizes));

# `judge` gets the results at 2^24 and at ten times that.
def over_sizes($what; $workload; judge):
  [find($workload; "openmp"; big, 10 * big)] | row($what; $workload; .; []; judge);

def growth:
  over_sizes("`openmp` time per element, 10 × 2^24 over 2^24"; workloads;
    .[1].time / .[0].time / 10 | at_most(linear_growth));

def scratch:
  workloads as $workload
  | over_sizes("`openmp` scratch per added byte of input"; $workload;
      (.[1].scratch_bytes - .[0].scratch_bytes) / (.[1].input_bytes - .[0].input_bytes)
      | at_most(scratch_share + if $workload | operation == "sort" then 1 else 0 end));

def cells: "| \(map(. // "") | join(" | ")) |";

[(results("copy") | against_copy),
 (results("general") | against_main),
 (results("peers") | against_peers("`openmp` over the fastest peer")),
 (results("newer") | against_peers("`openmp` over the faster of NumPy and PyTorch"), against_copy),
 (results("opencl") | level_with("`opencl` over `boost-compute`"; "opencl"; "boost-compute"; big)),
 (results("small") | level_with("`openmp` over `reference`, n = 2^10"; "openmp"; "reference"; 1024)),
 (results("sizes") | against_neighbours),
 (results("growth") | growth, scratch)]
| (first($ARGS.named[][0].context)
   | "\(.seam_cpu), \(.num_cpus) cores, \(.seam_compiler), commit \(.seam_commit). n = 2^24 unless stated.\n"),
  ($ARGS.named | to_entries[] | select(.value[0].context.seam_noisy == "yes")
   | "The run of `\(.key)` was noisy.\n"),
  ([results("peers", "newer") | timed[] | select(.workload != "copy").impl] | unique - ["openmp"]
   | select(. != []) | "Peers timed: \(map("`\(.)`") | join(", ")).\n"),
  "| ratio | workload | target | measured | |",
  "|---|---|---|---|---|",
  (.[] | [.what, "`\(.workload)`", .target, .measured, .verdict] | cells),
  "",
  "| ratio | targets met | the worst | on |",
  "|---|---|---|---|",
  (map(select(.rank)) | group_by(.what)[] | min_by(.rank) as $worst
   | [$worst.what, "\(map(select(.verdict | startswith("met"))) | length) of \(length)",
      $worst.measured, "`\($worst.workload)`"] | cells)
