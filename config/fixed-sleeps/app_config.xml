<app_config>
  <app_version>
    <app_name>spinseek</app_name>
    <plan_class>spinseek_cuda</plan_class>
    <cmdline>--sleepTimeKern 2000 --sleepTimeFFT 10000</cmdline>
  </app_version>
  <app>
    <name>spinseek</name>
    <fraction_done_exact/>
    <gpu_versions>
      <gpu_usage>0.5</gpu_usage>
      <cpu_usage>0.05</cpu_usage>
    </gpu_versions>
  </app>
</app_config>
