#include "crash/parse/functions.h"

#include "crash/parse/pattern.h"

#define ANY_OF(names) PATTERN("_*(?:" names ")$")

/* clang-format off */
static struct pattern roles[] = {
[ROLE_BYSTANDER] = ANY_OF(
	/* Printing and dying. */
	"dump_stack(_lvl|_print_info)?|show_(stack|regs|trace(_log_lvl)?)|"
	"sched_show_task|v?panic|nmi_panic|"
	"check_panic_on_warn|warn(_(slowpath_\\w+|print[kf]|trap|alloc|"
	"bogus_irq_restore|flushing_systemwide_wq|thunk\\w*))?|"
	"report_bug|handle_bug|die(_(addr|body|header|(if_)?kernel\\w*|mce))?|oops_end|"
	"print_(report|address_description|trailer|bad_pte|\\w+_bug)|"
	"stack_trace_(save|print|snprint|consume)\\w*|"
	/* Exceptions and interrupts. */
	"(asm_)?(exc|sysvec)_\\w+|(asm_)?common_interrupt|apic_timer_interrupt|page_fault(_oops)?|"
	"do_(error_)?trap|(do_|handle_)?invalid_op|no_context|bad_area\\w*|"
	"kernelmode_fixup_or_oops|"
	"handle_stack_overflow|(default_)?do_nmi|end_repeat_nmi|unknown_nmi_error|"
	"nmi_(handle|restore|swapgs|no_fsgsbase|panic_self_stop|\\w+_backtrace\\w*)|"
	/* Checkers. */
	"\\w*kasan_\\w+|(a|ub|km|m|kc|t)san_\\w+|kfence_\\w+|sanitizer_cov_\\w+|check_kcov_mode|"
	"write_comp_data|check_(memory_region|region_inline|slab_allocation|page_allocation)|"
	"handle_overflow|fortify_(report|panic)|stack_chk_fail|usercopy_(abort|warn)|"
	"check_(object_size|heap_object|stack_object)|list_(add|del_entry)_valid\\w*|"
	"refcount_(warn_saturate|error_report|read|(inc|dec|add|sub)\\w*)|"
	"might_(sleep|resched|fault|alloc)|schedule_(bug|debug)|"
	"check_preemption_disabled|debug_smp_processor_id|this_cpu_preempt_check|"
	"object_err|slab_(err|error|bug|pad_check)|"
	"cache_(alloc|free)_debugcheck\\w*|verify_redzone_free|"
	"check_(object|bytes_and_report|slab)|"
	"(alloc|free)_(debug_processing|consistency_checks)|"
	"bad_page|free_page_is_bad\\w*|check_new_page\\w*|"
	"lockdep_\\w+|lock_(acquired?|release|contended|is_held\\w*)|validate_chain|"
	"check_(noncircular|prevs?_add|deadlock|irq_usage|usage\\w*|wait_context)|valid_state|"
	"mark_(lock\\w*|usage|held_locks)|register_lock_class|assign_lock_key|"
	"debug_check_no_\\w+|debug_(print_)?object\\w*|spin_(bug|dump)|trace_hardirqs_\\w+|"
	"fixup_bug|print_bad_irq_dependency|look_up_lock_class|reacquire_held_locks|save_trace|"
	"debug_lockdep_rcu_enabled|rcu_is_watching|retint_kernel|\\w+_is_static_object|"
	"ref_tracker_\\w+|skb_(over_|under_)?panic|(report|handle)_cfi_failure|"
	"(?<=__)cfi_\\w+|cfi_(brk_)?handler|"
	"kmemleak_\\w+|create_object|"
	/* The same on other architectures. */
	"(dump|unwind)_backtrace|walk_stackframe|do_(tag_check|bad_area|translation)_?(fault)?|"
	"bug_handler|brk_handler|do_debug_exception|do_trap_break|program_check_\\w+|"
	"arm64_serror_panic|do_serror|"
	"do_kernel_fault|do_mem_abort|el1h?_\\w+|(report|check)_tag_\\w+|hwasan_\\w+|"
	/* Rust's way to a panic. */
	"rust_helper_BUG|(\\w+::)?rust_begin_unwind|core::panicking::.*|"
	"core::.*(_fail|_failed|::panic_\\w+|::do_panic)(_rt|::runtime)?|"
	/* An idle processor. */
	"(pv_)?native_(safe_)?halt|(default|arch_cpu|amd_e400|mwait|poll|intel)_idle"
	"(_(call|enter|exit|dead|with_hints|irq|ibrs|xstate|s2idle))?|"
	"acpi_(safe_halt|idle_(do_entry|(lpi_)?enter\\w*|play_dead))|"
	"cpuidle_(enter\\w*|idle_call|play_dead)|cpu_do_idle"),

[ROLE_HELPER] = ANY_OF(
	/* Allocators. */
	"(do_)?k[vz]?(m|c|z|re)alloc(_\\w+)?|kv?free(_sensitive|_const)?|kmem_cache_\\w+|"
	"kmemdup\\w*|kstrn?dup(_const)?|v?memdup_user\\w*|slab_(alloc|free)\\w*|do_slab_free|"
	"free_to_partial_list|(allocate|new|free|discard)_slab|cache_from_obj|free_large_kmalloc|"
	"v[mz]alloc(_(node|user|huge|array|32|area)\\w*)?|vfree|"
	"(alloc|free|get_free)_(frozen_)?pages?(_(node|current|mpol|vma|exact|bulk|slowpath|"
	"direct|may_oom|ok|prepare|core|nolock|preferred|interleave|cpuset|and_swap)\\w*)?|"
	"free_unref_\\w+|"
	"get_page_from_freelist|prepare_alloc_pages|folio_(alloc|put)|fs_reclaim_\\w+|"
	/* Locks. */
	"(do_)?raw_(spin_\\w+|(read|write)_((try|un)?lock|seqcount)\\w*)|"
	"\\w*queued_(spin|read|write)_\\w*lock\\w*|kvm_wait|"
	"(rt|ww)_mutex_\\w+|mutex_(\\w*(lock|spin|waiter)\\w*|init\\w*|destroy|handoff)|"
	"rwsem_\\w+|(percpu_)?(down|up)(_(read|write|common|killable|interruptible|timeout|"
	"trylock|nested|non_owner|slowpath|failed))*|"
	"osq_lock|rcu_read_\\w+|preempt_count_\\w+|"
	"local_bh_(en|dis)able\\w*|lock_sock_nested|atomic_dec_and_lock\\w*|"
	"(call_rwsem|ldsem)_\\w+|"
	"(rtnl(_nets?)?|genl|nfnl|netdev|tty(_ldisc)?|console|device|cgroup|cpus_(read|write)|"
	"folio|inode|mmap_(read|write))_(try)?lock(_(killable|interruptible|nested|shared))*|"
	"lock_(sock(_fast)?|page(_killable)?|buffer)|"
	/* The scheduler, and waiting. */
	"(io_|preempt_)?schedule(_(timeout|preempt|hrtimeout|irq|common|thunk|notrace)\\w*)?|"
	"cond_resched\\w*|context_switch|finish_task_switch|switch_to(_asm|_xtra)?|"
	"irqentry_exit\\w*|"
	"raw_irqentry_exit_cond_resched|(do_)?wait_for_(common|completion)\\w*|"
	"(prepare_to|finish)_wait\\w*|(out_of_line_)?wait_on_bit\\w*|bit_wait\\w*|"
	"msleep(_interruptible)?|"
	"usleep_range\\w*|(const_)?[un]?delay|delay_(tsc|loop|halt\\w*)|"
	"wait_on_(page_bit\\w*|buffer)|folio_wait_bit\\w*|wait_rcu_gp|"
	"flush_work(queue)?|cancel_(delayed_)?work\\w*|synchronize_s?rcu\\w*|"
	/* Copies and strings. */
	"mem(cpy|set|move|cmp|chr)(_(orig|erms|inv|(from|to)?io|flushcache|mcsafe|and_pad|"
	"(from|to)_(page|folio|msg|iter|bvec|sglist)))?|"
	"(sized_)?str[nls]?(len|cpy|cmp|cat|chr|str)|"
	"copy_(from|to)_(user|iter)(_(nmi|nofault|iter|inatomic|ll|nocache|nozero|mc|full|csum|"
	"(from|to)io|flushcache))*|"
	"copy_user_(generic\\w*|enhanced_fast_string|handle_tail|nocache|flushcache|intel\\w*)|"
	"rep_(movs|stos)_alternative|clear_user|"
	"(get|put)_user_((nocheck_)?\\d|handle_exception)|"
	"strn(cpy_from|len)_user|v?sc?n?printf|string(_nocheck)?|"
	"hex_string|format_decode|read_word_at_a_time|(simple_)?copy_(page_)?to_iter|"
	"(pi_|arch_)(mem(cpy|set|move|cmp)\\w*|strn?(len|cmp)|copy_(from|to)_user)|"
	/* Rust's library, and its way into C. */
	"rust_helper_\\w+|<?(core|alloc)::.*|<[^:]* as core::.*|"
	/* Containers and counters. */
	"rb_(erase|insert|first|last|next|prev)(_(color|cached|augmented|postorder))*|"
	"xas_\\w+|atomic(64|_long)?_(read|set|inc|dec)|"
	"skb_(put|push|pull)|netdev_(hold|put|tracker_\\w+)|"
	"list_(add|del|move)(_(tail|init|entry|rcu))*|kref_(get|put)|x86_(indirect|return)_\\w+"),

[ROLE_ROOT] = ANY_OF(
	"entry_(SYS|INT80)\\w+|do_(fast_)?syscall_\\d+|(x64|ia32)_sys_call|do_int80_\\w+|"
	"ret_from_fork\\w*|kthread|worker_thread|process_one_work|call_timer_fn|rcu_do_batch|"
	"handle_softirqs|do_softirq|do_idle|cpu_startup_entry|"
	"invoke_syscall|el0t?_\\w+|ret_fast_syscall|"
	"system_call_(common|exception|vectored\\w*|fastpath)|"
	"do_trap_ecall_u|do_syscall"),

[ROLE_CALL_ENTRY] = ANY_OF(
	"entry_(SYS|INT80)\\w+|do_(fast_)?syscall_\\d+|do_int80_\\w+|asm_int80_\\w+"),

[ROLE_INTRUDER] = ANY_OF(
	"(asm_)?sysvec_\\w+|(asm_)?common_interrupt|apic_timer_interrupt|do_IRQ|"
	"call_timer_fn|run_timer_softirq|hrtimer_run_queues|rcu_do_batch"),

[ROLE_WATCHDOG] = ANY_OF(
	"update_process_times|tick_(nohz_\\w*handler|sched_(handle|(do_)?timer))|"
	"watchdog_timer_fn|rcu_sched_clock_irq|"
	"watchdog_overflow_callback|unknown_nmi_error|nmi_panic|(default_)?do_nmi|exc_nmi"),

[ROLE_INTERRUPT_ENTRY] = ANY_OF(
	"(trace_)?apic_timer_interrupt|el1h_64_irq|el1_irq|irq_svc|(ext|io)_int_handler|"
	"handle_exception|ret_from_exception"),

[ROLE_OBJECT_CHECK] = ANY_OF("debug_(print_)?object\\w*"),

[ROLE_OBJECT_USE] = ANY_OF(
	"debug_(init|(de)?activate|assert_init|((hr)?timer|work|rcu_head|percpu_counter)_\\w+)|"
	"(init|add|mod|del|try_to_del)_timer\\w*|timer_(init|delete|shutdown)\\w*|"
	"hrtimer_(init|setup|start)\\w*|enqueue_(hr)?timer|init_work|queue_(delayed_)?work\\w*|"
	"(kv?free_)?call_rcu\\w*|percpu_counter_(init|destroy)\\w*"),

[ROLE_FREE] = ANY_OF(
	"kv?free(_sensitive|_const)?|kmem_cache_free|(do_)?slab_free|free_to_partial_list|"
	"free_debug_processing|kfence_(guarded_)?free"),

[ROLE_SLAB_WALK] = ANY_OF(
	"alloc_debug_processing|slab_alloc\\w*|(free|discard|validate)_slab\\w*|qlist_free_all"),

[ROLE_WRAPPER] = ANY_OF(
	"mempool_(k?v?m?alloc|kv?free|free)(_(slab|pages|preallocated))?|"
	"bitmap_(z?alloc(_node)?|free)|(z?alloc|free)_cpumask_var\\w*|"
	"usb_(alloc|free)_urb|urb_destroy|(usb|hcd_buffer)_(alloc|free)(_coherent)?|"
	"sg_(k?m?alloc|k?free)\\w*|sgl_(alloc|free)\\w*|kfifo_(alloc\\w*|free)|argv_(split|free)|"
	"bio_(alloc(_bioset|_clone)?|kmalloc|put|free)|bvec_(alloc|free)|dma_pool_(alloc|free)|"
	"crypto_(alloc|create|destroy)_(tfm\\w*|[as]hash|skcipher|aead|base)|"
	"(alloc|free)_netdev(_mqs)?|alloc_etherdev\\w*|input_(allocate|free)_device|"
	"match_strdup|strndup_user|kstrdup_\\w+|kv?memdup\\w*|"
	"acpi_os_(allocate\\w*|free)|drmm_k(malloc|strdup|free)|posix_acl_alloc"),

[ROLE_PROXY] = ANY_OF(
	"rcu_(core\\w*|do_batch|reclaim|process_callbacks|cpu_kthread|nocb_\\w+|free_sheaf\\w*)|"
	"kv?free_(rcu\\w*|link)|kmem_cache_free_bulk|"
	"slab_free_after_rcu_debug|sheaf_\\w+|devm_k\\w+|devres_\\w+|alloc_dr|"
	"release_nodes|kv?asprintf\\w*|"
	"(single|seq)_(open|release)\\w*|sock_k\\w+|kmalloc_reserve|"
	"(napi_|netdev_|sock_)?alloc_(send_p)?skb\\w*|skb_(k?free_head|release_\\w+)|"
	"(dev_|napi_)?(kfree|consume)_skb\\w*|sk_skb_reason_drop"),
};
/* clang-format on */

bool function_is(enum role role, const char *function)
{
	return pattern_matches(&roles[role], function);
}
