#include "guest/pseudo/kvm/syzos.h"
#include "guest/pseudo/pseudo.h"

#include <sys/ioctl.h>

#define SYZOS_MOST_PROCESSORS 4
#define SYZOS_MOST_TEXT 4096 /* no command becomes more than twice its size in code */

enum syzos_command {
	SYZOS_UEXIT = 0,
	SYZOS_CODE = 10,
	SYZOS_CPUID = 100,
	SYZOS_WRMSR,
	SYZOS_RDMSR,
	SYZOS_WRITE_CR,
	SYZOS_WRITE_DR,
	SYZOS_IN,
	SYZOS_OUT,
	SYZOS_SET_HANDLER = 200,
};

struct syzos_code {
	char bytes[3 * SYZOS_MOST_TEXT];
	size_t size;
};

/* The lowest byte comes first, so an instruction reads backwards here. */
static void syzos_emit(struct syzos_code *code, uint64_t bytes, size_t size)
{
	memcpy(code->bytes + code->size, &bytes, size);
	code->size += size;
}

/* Loads rax, ecx and edx, and then runs one instruction. */
static void syzos_emit_with(struct syzos_code *code, uint64_t rax, uint32_t ecx, uint32_t edx,
			    uint64_t instruction, size_t size)
{
	syzos_emit(code, 0xb848, 2);
	syzos_emit(code, rax, 8);
	syzos_emit(code, (uint64_t)ecx << 8 | 0xb9, 5);
	syzos_emit(code, (uint64_t)edx << 8 | 0xba, 5);
	syzos_emit(code, instruction, size);
}

static void syzos_emit_report(struct syzos_code *code, uint64_t value)
{
	syzos_emit_with(code, value, 0, SYZOS_REPORT, 0x028948, 3); /* mov [rdx], rax */
}

static void syzos_emit_port(struct syzos_code *code, uint8_t opcode, const uint64_t *words)
{
	const uint64_t instruction =
		(opcode + (words[1] != 1)) << 8 | (words[1] == 2 ? 0x66 : 0x90);

	syzos_emit_with(code, words[2], 0, words[0], instruction, 2);
}

/* The commands for a guest inside this guest are among those that are passed over. */
static void syzos_compile(struct syzos_code *code, uint64_t command, const char *data, size_t size)
{
	static const uint16_t handlers[] = { 0, VCPU_RETURN, SYZOS_REPORTING_HANDLER };
	uint64_t words[3] = { 0 };

	memcpy(words, data, size < sizeof(words) ? size : sizeof(words));
	const uint64_t number = words[0] & 7;

	switch (command) {
	case SYZOS_UEXIT:
		syzos_emit_report(code, words[0]);
		break;
	case SYZOS_CODE: /* It ends with a ret: call it, and then jump over it. */
		syzos_emit(code, 0x05e8, 5);
		syzos_emit(code, size << 8 | 0xe9, 5);
		memcpy(code->bytes + code->size, data, size);
		code->size += size;
		break;
	case SYZOS_CPUID:
		syzos_emit_with(code, words[0], words[0] >> 32, 0, 0xa20f, 2);
		break;
	case SYZOS_WRMSR:
	case SYZOS_RDMSR:
		syzos_emit_with(code, words[1], words[0], words[1] >> 32,
				command == SYZOS_WRMSR ? 0x300f : 0x320f, 2);
		break;
	case SYZOS_WRITE_CR:
		syzos_emit_with(code, words[1], 0, 0,
				0xc0220f40 | number << 27 | (words[0] & 8 ? 4 : 0), 4);
		break;
	case SYZOS_WRITE_DR:
		syzos_emit_with(code, words[1], 0, 0, 0xc0230f | number << 19, 3);
		break;
	case SYZOS_IN:
	case SYZOS_OUT:
		syzos_emit_port(code, command == SYZOS_IN ? 0xec : 0xee, words);
		break;
	case SYZOS_SET_HANDLER: /* mov [rdx], ax */
		syzos_emit_with(code, handlers[words[1] % 3], 0, VCPU_IDT + words[0] % 256 * 16,
				0x028966, 3);
		break;
	default:
		break;
	}
}

static int syzos_compile_all(struct syzos_code *code, long address)
{
	struct {
		uint64_t kind, address, size;
	} text;
	struct {
		uint64_t command, size;
	} head;
	char bytes[SYZOS_MOST_TEXT];

	if (pseudo_read(&text, address, sizeof(text)))
		return -1;

	const size_t size = text.size < sizeof(bytes) ? text.size : sizeof(bytes);
	if (pseudo_read(bytes, text.address, size))
		return -1;
	for (size_t at = 0; at + sizeof(head) <= size; at += head.size) {
		memcpy(&head, bytes + at, sizeof(head));
		if (head.size < sizeof(head) || head.size > size - at)
			break;
		syzos_compile(code, head.command, bytes + at + sizeof(head),
			      head.size - sizeof(head));
	}
	syzos_emit_report(code, UINT64_MAX);
	syzos_emit(code, 0xfdebf4, 3); /* hlt; jmp back */
	return 0;
}

/* Takes (handle, text). Returns a new processor that will run the commands, and then report -1. */
long syz_kvm_add_vcpu(const long *args)
{
	struct syzos_machine *machine = syzos_find(args[0]);
	struct syzos_code code = { .size = 0 };
	struct vcpu_state state;

	if (!machine || syzos_compile_all(&code, args[1]))
		return -1;

	const unsigned index = machine->processor_count++;
	const uint64_t start = SYZOS_PROCESSORS + index * SYZOS_PROCESSOR_SIZE;

	if (index >= SYZOS_MOST_PROCESSORS) {
		errno = ENOMEM;
		return -1;
	}
	if (pseudo_write((long)machine->memory + start, code.bytes, code.size))
		return -1;

	int fd = ioctl(machine->fd, KVM_CREATE_VCPU, (long)index);
	if (fd < 0 || vcpu_prepare(fd, SYZOS_MODE, &state))
		return -1;
	state.regs.rip = start;
	state.regs.rsp = start + SYZOS_PROCESSOR_SIZE;
	return vcpu_load(fd, &state) ? -1 : fd;
}
