/* Errors past EHWPOISON are the kernel's own, though it often lets ENOTSUPP out. */
static void check_return(long result, long least, long most)
{
	if (result == -1 ? errno > EHWPOISON && errno != 524 : result < least || result > most)
		verdict->found = 1;
}
