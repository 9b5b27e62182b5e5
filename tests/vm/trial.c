#include "vm/qemu/detect.h"

/* The firmware that judges KVM must pass where the machine is sound, and TCG always is. */
static void test_firmware(void)
{
	g_autoptr(GError) err = NULL;

	detect_accel(ACCEL_TCG, &err);
	g_assert_no_error(err);
}

static void test_kvm_gives_a_reason(void)
{
	g_autoptr(GError) err = NULL;
	bool works = detect_accel(ACCEL_KVM, &err);

	g_assert_true(works == !err);
}

static void test_plugin(void)
{
	g_autoptr(GError) err = NULL;

	region_free(detect_plugin(PLUGIN_COVERAGE, &err));
	g_assert_no_error(err);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/trial/firmware", test_firmware);
	g_test_add_func("/trial/kvm-gives-a-reason", test_kvm_gives_a_reason);
	g_test_add_func("/trial/plugin", test_plugin);
	return g_test_run();
}
