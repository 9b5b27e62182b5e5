/*
 * Every number that tunes a campaign, with its reason. Those of generation and mutation are in
 * prog/generate/tuning.h. Names that end in _S are seconds, _MS milliseconds and _US microseconds.
 */
#pragma once

/* clang-format off */

/* Every thread */
#define RUN_IDLE_US              20000   /* an idle one sleeps this; nobody notices such a delay */

/* Feeding a guest: campaign/runner.c */
#define RUNNER_POLL_US           2000    /* the rings have no interrupt, so the host polls */
#define RUNNER_POLLS_AHEAD       8       /* a lane holds this many polls' jobs, so it never runs dry */
#define RUNNER_RATE_WINDOW       16      /* polls; one slow job should not empty the lane */
#define RUNNER_MIN_DEPTH         4       /* jobs; enough for a guest whose rate is not yet known */
#define RUNNER_MAX_DEPTH         512     /* jobs; a deeper lane would delay feedback */
#define RUNNER_REFRESH_US        10000   /* between looks at what other threads have done */
#define RUNNER_RETRANSLATE_AFTER 5000    /* jobs; the corpus then has the code that runs most */
#define RUNNER_AWAIT_US          500000  /* a guest this silent at the end may have hung: wait for it */
#define RUNNER_STUCK_S           1.5     /* a worker that dies after so long a silence was stuck */
#define RUNNER_MOST_STUCK        4       /* workers; they cost more than a new guest does */
#define RUNNER_STUCK_WINDOW_S    30      /* so that rare ones do not add up to that */
#define RUNNER_SCAN_US           30000000 /* between kmemleak's scans, each of which takes 6 s */
#define RUNNER_DOUBT_US          4000000 /* longer than the agent lets a worker be stuck */

/* Starting guests: campaign/launcher.c and campaign/late_setup.c */
#define LAUNCH_MAX_DOUBLINGS     6    /* of a wait of 1 s, so a failed start is retried each minute */
#define LAUNCH_TIMEOUT_S         15   /* with no guest at all; a host may lack memory for a moment */
#define LATE_SETUP_AFTER_S       60   /* the easy code is covered by then; messages say "a minute" */
#define LATE_SETUP_TRIES         3    /* the host may lack memory for one more guest just now */
#define LATE_SETUP_RETRY_S       30   /* long enough for a reproducer's guest to have ended */

/* The order of jobs: schedule/ */
#define SENTINELS_EVERY          512  /* jobs; cheap, and the culprit is still in the history */
#define IMPORTS_ONE_IN           2    /* other machines' programs must not starve our own search */
#define IMPORTS_MAX_SKIPPED      16   /* unusable ones at a time, since guests wait meanwhile */
#define IMPORTS_MAX_POSTPONED    65536 /* bounds memory; the rest stay stored for the next run */
#define RELOAD_FIRST_S           10   /* programs have by then left something for the unloading to undo */
#define RELOAD_EVERY_S           60   /* each costs a guest, and so a second or two */
#define PATIENCE_US              2000 /* a blocked call waits this, to reach code after a wake-up */
#define PATIENT_ONE_IN           64   /* new programs get that wait; more would lower the rate */

/* The built-in workloads: schedule/budgets.c. Together they take minutes. */
#define WORKLOADS_AT_ONCE        4    /* enough to fill a lane; their cost is known only afterwards */
#define WORKLOADS_MIN_SHARE      0.1  /* of guest time, so that all have run in the end */
#define WORKLOADS_MAX_SHARE      0.9  /* so that the search's yield stays known */
#define WORKLOADS_WINDOW         16   /* workloads; they differ much */

/* Triage: corpus/triage.c and schedule/budgets.c. A corpus pays only if mutation beats generation. */
#define TRIAGE_SHARE_FRESH       0.05 /* of guest time, while fresh programs find everything */
#define TRIAGE_SHARE_MUTATED     0.35 /* and while mutated ones do */
#define TRIAGE_YOUNG_CORPUS      32   /* programs; until then, triage gets the larger share */
#define TRIAGE_MAX_CREDIT        64   /* jobs that it may save or owe; new signal comes in bursts */
#define TRIAGE_CONFIRMATIONS     2    /* reruns of thorough triage; noise often repeats once */
#define TRIAGE_MAX_FLAKES        3    /* an edge that fails to repeat this often is hidden as noise */
#define TRIAGE_BUCKETS           8    /* by the logarithm of gain for cost; a finer order is no use */
#define TRIAGE_BUCKET_SIZE       1024 /* bounds memory; what is turned away can be found again */

/* Choosing a parent: corpus/corpus.c */
#define CORPUS_TOURNAMENT        8    /* prefers the best of so many, and still tries them all */
#define CORPUS_RARE_TOURNAMENT   8    /* few programs have a rare edge, so more are drawn */
#define CORPUS_DONOR_TOURNAMENT  3    /* for a program that only gives calls */
#define CORPUS_SLOW_COST         16   /* usual jobs; a stored program that took so long is slow */
#define CORPUS_FREE_PICKS        4.0  /* softens the penalty for a parent's first picks */
#define CORPUS_FAVOURED_SHARE    0.25 /* of the highest energy; above it, a program is favoured */

/* What programs cost: corpus/costs.c. The last three show only in later jobs, so they are fixed. */
#define COST_COLD_RUNS           2    /* a call's first runs pay for the emulator's translation */
#define COST_CALL_WINDOW         32   /* runs; most calls are seldom made, and must be learnt soon */
#define COST_AFTER_MIN_WINDOW    2    /* runs; a step of the whole error would follow noise */
#define COST_JOB_WINDOW          512  /* jobs; one slow job should barely move the mean */
#define COST_SLOW_WINDOW         32   /* slow jobs; only a few run each second */
#define COST_QUICK_JOB           64   /* typical calls; that is the usual job on Debian's cloud kernel */
#define COST_SLOW_SETUP          32   /* quick jobs; above a new worker, and below a network */
#define COST_NEW_WORKER          16   /* quick jobs that a fork of a new worker takes */
#define COST_NETWORK             48   /* and the teardown of a network namespace */
#define COST_IO_URING            8    /* and that of an io_uring */

/* Comparison hints: corpus/hints.c */
#define HINTS_QUEUE_SIZE         512  /* of each queue; the oldest go, as new code matters most */
#define HINTS_PER_BLOCK          32   /* constants; one of KCOV's may be a whole switch */
#define HINTS_TRIES              2    /* another argument of another call may feed the comparison */

/* Choosing a strategy: search/ */
#define PROGRAM_LENGTH           14   /* calls; they find more for their time than 8 do */
#define SEARCH_BATCH             8    /* programs of one parent, while the emulator has their code */
#define SEARCH_YIELD_WINDOW      2048 /* jobs; finds are rare, so a yield needs many */
#define SEARCH_DAMPING           0.75 /* a power; else one large find would outweigh many small ones */
#define SEARCH_COST_PRIOR        0.25 /* usual jobs; so that an untried strategy does not seem free */
#define SEARCH_MAIN_SHARE        0.1  /* the floor for fresh and mutation, which feed the rest */
#define SEARCH_MIN_SHARE         0.03 /* and for the others, so that their yields stay known */
#define SEARCH_MAX_PROPOSALS     16   /* costly programs skipped in a row, as all may be costly */
#define SEARCH_MAX_PROPOSALS_BY_SPEED 256 /* the same for those that do not suit their batch */
#define SEARCH_MAX_FAIL_NTH      48   /* few calls make more allocations */

/* Slow programs: search/ */
#define SLOW_PROGRAM_LENGTH      56   /* calls, which share the cost of the set-up */
#define SLOW_PROGRAM_GROWTH      16   /* calls that a child may add to its parent */
#define SLOW_MIN_SHARE           0.2  /* of the time in a broad run; the rate falls by it */
#define SLOW_MAX_SHARE           0.4  /* while they find more than quick ones do */
#define SLOW_MAX_CREDIT          64   /* usual jobs; what ran while a slow job was under way */
#define SLOW_MAX_TRIES           64   /* to make one, as this kernel may have none */
#define SLOW_STRICTNESS          1.5  /* in passing over the costliest, which find no more */
#define SLOW_YIELD_WINDOW        64   /* jobs; only a few run each second */

/* Weighting calls: search/call_weights.c */
#define CALL_UPDATE_EVERY        128  /* jobs, since each update rebuilds the choice table */
#define CALL_WINDOW              48   /* runs; a call that stops finding edges soon loses weight */
#define CALL_MEAN_WINDOW         4096 /* calls; the baseline should move slower than any one call */
#define CALL_FIRST_WEIGHT        4    /* so that each call is tried early */
#define CALL_MIN_WEIGHT          0.15 /* a call that finds nothing may prepare for one that does */
#define CALL_SLOW_WINDOW         8    /* proposals; each one that is passed over is wasted work */
#define CALL_SLOW_FACTOR         0.02 /* as a first call, if it always makes a slow program */
#define CALL_MAX_COST            32   /* quick jobs; a costlier call loses no more weight */
#define CALL_SLOW_JOB            64   /* quick jobs that a slow one usually takes */
#define CALL_MAX_WEIGHT          8    /* so that one call cannot take over */

/* Under a focus or a watch: steer/weights.c and search/ */
#define STEERED_FRESH_SHARE      0.25 /* at most, once there are favoured programs to mutate */
#define STEERED_GROWTH           3    /* calls added to a parent; deep states need long programs */
#define STEERED_CALL_FACTOR      4    /* for the calls of favoured programs, which lead there */
#define STEERED_FAILING_WEIGHT   3    /* under a watch, a call that only fails may need a state */
#define FOCUS_STATE_SCALE        3    /* keeps states in step with a focus's weighted edges */
#define FOCUS_ANY_DONOR_ONE_IN   2    /* while the focus is unreached; any may hold the way in */
#define FOCUS_CALLER_DISTANCE    2    /* callers count while part of an exclusive focus is unreached */
#define FOCUS_EXCLUSIVE_ENERGY   50   /* for each unit of weight; other programs find no signal */
/* By distance, until the focus is reached; [0] is for the rest. Steep, as few come near. */
#define FOCUS_APPROACH_WEIGHTS   { 1, 64, 16, 4, 2 }
#define FOCUS_APPROACH_ENERGIES  { 1, 512, 64, 8, 2 }

/* Watched state: steer/states.c. Without caps, a counter would fill the corpus. */
#define STATES_MAX_VALUES        64   /* of one field; one with more is a counter or a pointer */
#define STATES_MAX_TUPLES        256  /* of one watch, which keeps its graph readable */
#define STATES_MAX_STEPS         512  /* two for each state */
#define STATES_MAX_TRAILS        128  /* pairs of steps multiply fastest, and tell least */
#define STATES_VALUE_WEIGHT      8    /* in edges; a new value is the rarest find */
#define STATES_TUPLE_WEIGHT      4    /* and a new combination the next; steps count as one edge */
#define STATES_SEEN_PER_KEPT     8    /* signal that never repeats is never kept, so cap it too */
#define STATES_MAX_OBJECTS       64   /* followed in one job; programs make few */

/* --watch auto: steer/steering.c and steer/auto_watch.c */
#define AUTO_STAGE_S             4    /* a wait for a corpus, or a trial, lasts this long */
#define AUTO_STAGE_JOBS          4000 /* and this many jobs, so that fields have time to vary, */
#define AUTO_MAX_STAGE_S         30   /* but a guest too slow for those jobs gets only this long */
#define AUTO_MAX_DOUBLINGS       3    /* of the wait for a corpus, since each look reads every block */
#define AUTO_MAX_FAILED_TRIALS   3    /* each trial restarts the guests */
#define AUTO_MAX_FUNCTIONS       200  /* each needs a look at its types */
#define AUTO_TRIAL_FIELDS        768  /* a sanitized guest takes seconds to attach so many */
#define AUTO_MAX_VALUES          16   /* a field that takes more is noise, not state */
#define AUTO_MAX_FIELDS          8    /* of one watch, so that its states stay readable */
#define AUTO_MAX_COMBINATIONS    512  /* of their values; far more would only hit the cap of states */
#define AUTO_USUAL_WATCHES       6    /* beyond these, a watch must show a field that no other does */
#define AUTO_MAX_WATCHES         12   /* each slows its function */

/* The checks on the chosen code: schedule/check_jobs.c and schedule/reloads.c */
#define CHECKS_SHARE             0.3  /* of guest time, while they have programs to run */
#define CHECKS_MAX_CREDIT        16   /* usual jobs */
#define CHECKS_MAX_FAIL_NTH      64   /* a call that allocates more does so in a loop */
#define CHECKS_LEAK_REPEATS      10   /* enough for the plugin to search the guest's memory */
#define CHECKS_MAX_LOAD_FAIL_NTH 255  /* a kernel's own injection also counts those of its loader */
#define CHECKS_RELOAD_EVERY_S    3    /* while a load has allocations to fail; each costs a guest */

/* Crashes: crashes/ and calls/avoided_calls.c */
#define HISTORY_LENGTH           10000 /* programs; bounds memory, and the time of a replay */
#define HISTORY_REPLAY_WAIT_MS   3000 /* after a replay, for a fault in deferred work */
#define HISTORY_POST_MORTEM      3    /* programs of each worker; few enough to read by eye */
#define CRASH_MAX_ATTEMPTS       3    /* at a reproducer in one run; later ones seldom succeed */
#define CRASH_MAX_UNEXPLAINED    3    /* silent deaths that do not repeat; so many are no chance */
#define CRASH_MAX_IDLE_DEATHS    5    /* in a row, per guest, with no program run: none will work */
#define REPRODUCERS_MIN          3    /* at once, so that a slow one holds up no quick ones */
#define GUESTS_PER_REPRODUCER    2    /* beyond that; they run only while crashes wait */
#define REPRODUCER_QUICK_S       60   /* most are done by then; one that is not may take an hour, */
#define REPRODUCER_NICENESS      7    /* and so gets a sixth of a core that it shares with fuzzing */
#define AVOID_GUESS_S            10   /* the call that was running may be innocent */
#define AVOID_KNOWN_S            60   /* a reproducer's calls are not */
#define AVOID_ON_IMAGE_S         600  /* dozens of other images go on, so this costs little */
#define AVOID_PER_CALL_S         1    /* of the run: the longest time for a generalised pattern */
#define AVOID_FREQUENT_S         30   /* a rarer crash costs less than avoiding its calls would */
#define AVOID_MAX_DOUBLINGS      6    /* so that those calls get a turn at least each hour or so */

/* Saving and sharing: campaign/binaries.c, campaign/counters.c and campaign/sync.c */
#define BINARIES_MAX_COPY        (256 << 20) /* bytes of a module; bounds the size of the store */
#define COUNTERS_SAVE_EVERY_S    5    /* thousands of rows change, and guests wait meanwhile */
#define SYNC_EVERY_S             3    /* spreads finds soon, and is light on a network file system */
#define SYNC_MAX_PENDING         4096 /* more wait in the folder until the guests have run these */

/* clang-format on */
