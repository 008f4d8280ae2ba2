# The clblame command. It shares the library's tables, strings and text renderer.
LAUNCHER := $(BUILD)/clblame
LAUNCHER_SOURCES := $(sort $(wildcard launcher/*.c launcher/*/*.c))
LAUNCHER_OBJECTS := $(LAUNCHER_SOURCES:%.c=$(BUILD)/obj/%.o)
LAUNCHER_SHARED := $(patsubst %,$(BUILD)/obj/shim/%.o,base/clock base/heap base/intern base/lines base/lock \
	base/options base/process base/table base/text base/thread driver/names report/render_json \
	report/render_text report/rules)
LAUNCHER_FLAGS := $(SHIM_FLAGS) -Ilauncher
PRODUCTS += $(LAUNCHER)

$(BUILD)/obj/launcher/%.o: launcher/%.c
	@mkdir -p $(@D)
	$(CC) $(LAUNCHER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(LAUNCHER): $(LAUNCHER_OBJECTS) $(LAUNCHER_SHARED)
	$(CC) $(SANITIZE_FLAGS) $(CFLAGS) $(LDFLAGS) $^ -o $@ -pthread

-include $(LAUNCHER_OBJECTS:.o=.d)
