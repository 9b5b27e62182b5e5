/*
 * The pseudo-calls. Each is the function of that name in NAME.c, and stands for a system call:
 * it is counted as that one, and --policy judges it as that one. The last column says that it does
 * much more than that call could, so that every policy rules it out.
 */

/* Devices, sockets and other hosts. */
PSEUDO_CALL(syz_open_dev, openat, false)
PSEUDO_CALL(syz_genetlink_get_family_id, sendto, false)
PSEUDO_CALL(syz_init_net_socket, socket, false)
PSEUDO_CALL(create_peer, unshare, true)
PSEUDO_CALL(socket_in_peer, socket, true)
PSEUDO_CALL(relay_frames, write, true)
PSEUDO_CALL(emit_sctp, sendto, true)
PSEUDO_CALL(create_netdevsim, write, true)

/* Disks. */
PSEUDO_CALL(mount_disk, mount, true)
PSEUDO_CALL(remount_disk, mount, true)
PSEUDO_CALL(freeze_disk, ioctl, true)
PSEUDO_CALL(attach_spare_disk, ioctl, true)
PSEUDO_CALL(check_disk_data, mount, true)
PSEUDO_CALL(fsck_disk, mount, true)
PSEUDO_CALL(syz_mount_image, mount, true)
PSEUDO_CALL(syz_read_part_table, ioctl, true)

/* Processes, packets, io_uring and KVM. */
PSEUDO_CALL(reload_module, finit_module, true)
PSEUDO_CALL(syz_open_procfs, openat, false)
PSEUDO_CALL(syz_open_pts, openat, false)
PSEUDO_CALL(syz_clone, clone, false)
PSEUDO_CALL(syz_clone3, clone3, false)
PSEUDO_CALL(syz_pidfd_open, pidfd_open, false)
PSEUDO_CALL(syz_pkey_set, pkey_alloc, false)
PSEUDO_CALL(syz_create_resource, getpid, false)
PSEUDO_CALL(syz_memcpy_off, getpid, false)
PSEUDO_CALL(syz_emit_ethernet, writev, false)
PSEUDO_CALL(syz_extract_tcp_res, read, false)
PSEUDO_CALL(syz_io_uring_setup, io_uring_setup, false)
PSEUDO_CALL(syz_io_uring_submit, io_uring_enter, false)
PSEUDO_CALL(syz_io_uring_complete, io_uring_enter, false)
PSEUDO_CALL(syz_io_uring_modify_offsets, io_uring_enter, false)
PSEUDO_CALL(syz_btf_id_by_name, openat, false)
PSEUDO_CALL(syz_socket_connect_nvme_tcp, connect, true)
PSEUDO_CALL(syz_kvm_setup_cpu, ioctl, false)
PSEUDO_CALL(syz_kvm_setup_syzos_vm, ioctl, false)
PSEUDO_CALL(syz_kvm_add_vcpu, ioctl, false)
PSEUDO_CALL(syz_kvm_assert_syzos_uexit, ioctl, false)
PSEUDO_CALL(syz_kvm_assert_syzos_kvm_exit, ioctl, false)

/* Rule sets, and packets for them. */
PSEUDO_CALL(create_router, ioctl, true)
PSEUDO_CALL(play_flow, write, true)
PSEUDO_CALL(send_frames, sendmsg, true)
PSEUDO_CALL(loopback_exchange, sendto, true)
PSEUDO_CALL(replace_ebtable, setsockopt, false)

/* A Bluetooth controller and its peers. */
PSEUDO_CALL(bluetooth_alter, write, true)
PSEUDO_CALL(bluetooth_controller, openat, true)
PSEUDO_CALL(bluetooth_dial, write, true)
PSEUDO_CALL(bluetooth_init_net_socket, socket, true)
PSEUDO_CALL(bluetooth_mgmt, sendto, true)
PSEUDO_CALL(bluetooth_send, write, true)
PSEUDO_CALL(bluetooth_socket, socket, true)
PSEUDO_CALL(bluetooth_tty, ioctl, true)
PSEUDO_CALL(bluetooth_unplug, close, true)
PSEUDO_CALL(bluetooth_wait, write, true)
PSEUDO_CALL(syz_emit_vhci, write, true)

/* USB devices. */
PSEUDO_CALL(usb_attach, socketpair, true)
PSEUDO_CALL(syz_usb_connect, socketpair, true)
PSEUDO_CALL(syz_usb_connect_ath9k, socketpair, true)
PSEUDO_CALL(syz_usb_control_io, sendto, true)
PSEUDO_CALL(syz_usb_disconnect, close, true)
PSEUDO_CALL(usb_ep_fail, sendto, true)
PSEUDO_CALL(syz_usb_ep_read, recvfrom, true)
PSEUDO_CALL(syz_usb_ep_write, sendto, true)
PSEUDO_CALL(usb_link, socket, true)
PSEUDO_CALL(usb_open, openat, true)
PSEUDO_CALL(syz_usbip_server_init, socketpair, true)

/* Wi-Fi. */
PSEUDO_CALL(wifi_add_interface, sendto, true)
PSEUDO_CALL(wifi_associate, sendto, true)
PSEUDO_CALL(wifi_await, recvfrom, true)
PSEUDO_CALL(wifi_debugfs, openat, true)
PSEUDO_CALL(syz_80211_inject_frame, sendto, true)
PSEUDO_CALL(syz_80211_join_ibss, sendto, true)
PSEUDO_CALL(wifi_receive, sendto, true)
PSEUDO_CALL(wifi_receive_beacon, sendto, true)
PSEUDO_CALL(wifi_set_country, sendto, true)
PSEUDO_CALL(wifi_start, sendto, true)

/* Work on a mounted file system, overlayfs and FUSE. */
PSEUDO_CALL(repeat_names, openat, true)
PSEUDO_CALL(repeat_ranges, pwrite64, true)
PSEUDO_CALL(swap_to_file, swapon, true)
PSEUDO_CALL(read_disk_settings, read, true)
PSEUDO_CALL(write_disk_setting, write, true)
PSEUDO_CALL(mount_overlay, fsmount, true)
PSEUDO_CALL(mount_fuse, fsmount, true)
PSEUDO_CALL(damage_fuse, write, true)
PSEUDO_CALL(notify_fuse, write, true)
PSEUDO_CALL(syz_fuse_handle_req, write, true)
