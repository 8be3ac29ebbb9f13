spinseek_module(merge spinseek_plan)
