/* The call must always give the answer that it first gave. */
static void check_answer(long result)
{
	if (result == -1)
		return;
	if (!verdict->answered)
		verdict->answer = result;
	verdict->answered = 1;
	if (result != verdict->answer)
		verdict->found = 1;
}
