pseudo_sources += files('syz_kvm_add_vcpu.c', 'syz_kvm_assert_syzos_kvm_exit.c',
  'syz_kvm_assert_syzos_uexit.c', 'syz_kvm_setup_cpu.c', 'syz_kvm_setup_syzos_vm.c', 'syzos.c',
  'vcpu.c')
