! Transposes arrays that OpenMP has mapped to a GPU, between two target regions.
! It stops if there is no GPU, unless given --allow-host.
program offload
  use, intrinsic :: iso_fortran_env, only: real64
  use librett, only: librett_transpose, librett_last_error, LIBRETT_SUCCESS
  use omp_lib, only: omp_is_initial_device
  implicit none

  integer, parameter :: nx = 101, ny = 67, nz = 43
  real(real64), allocatable :: a(:, :, :), b(:, :, :)
  character(16) :: option
  logical :: on_host
  integer :: i, j, k, status, wrong

  ! OpenMP falls back to the host without a word, so ask where a region runs.
  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target
  call get_command_argument(1, option)
  if (on_host .and. option /= "--allow-host") error stop "no offload device; see --allow-host"

  allocate (a(nx, ny, nz), b(nz, nx, ny))
  wrong = 0
  !$omp target data map(alloc: a, b)

  !$omp target teams distribute parallel do collapse(3)
  do k = 1, nz
    do j = 1, ny
      do i = 1, nx
        a(i, j, k) = i + nx * (j + ny * k)
      end do
    end do
  end do

  !$omp target data use_device_addr(a, b)
  status = librett_transpose(a, b, [3, 1, 2], alpha=2)
  !$omp end target data
  if (status /= LIBRETT_SUCCESS) error stop librett_last_error()

  !$omp target teams distribute parallel do collapse(3) reduction(+: wrong)
  do j = 1, ny
    do i = 1, nx
      do k = 1, nz
        if (int(b(k, i, j)) /= 2 * (i + nx * (j + ny * k))) wrong = wrong + 1
      end do
    end do
  end do

  !$omp end target data
  print "(i0, a, i0, 2a)", wrong, " wrong of ", size(b), " elements, on the ", &
    trim(merge("host  ", "device", on_host))
  if (wrong > 0) error stop 1
  deallocate (a, b)
end program
