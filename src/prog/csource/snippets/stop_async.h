static void stop_async(void)
{
	while (async_threads[0] || async_threads[1] || async_threads[2]) {
		usleep(PATIENCE_US);
		interrupt_async();
	}
	join_async();
}
